#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/seed/seed_file.hpp"
#include "fuzz/target.hpp"
#include "support/scratch_file.hpp"

namespace freshet::fuzz {
namespace {

using client::ItemFormat;
using client::SeedRow;
using client::SeedTable;

constexpr std::string_view definition = R"({"TableName": "tab",
    "AttributeDefinitions": [{"AttributeName": "p", "AttributeType": "S"},
                             {"AttributeName": "s", "AttributeType": "N"},
                             {"AttributeName": "g", "AttributeType": "B"}],
    "KeySchema": [{"AttributeName": "p", "KeyType": "HASH"},
                  {"AttributeName": "s", "KeyType": "RANGE"}],
    "GlobalSecondaryIndexes": [{"KeySchema": [{"AttributeName": "g", "KeyType": "HASH"}]}],
    "VectorIndexes": [{"VectorAttribute": {"AttributeName": "v"}, "Dimensions": 2}]})";

std::vector<StoredItem> items_in(const ScratchFile& file, ItemFormat format) {
  static const SeedTable table(client::parse_json(definition).value());
  std::vector<StoredItem> items;
  client::SeedFile(file.path(), {.format = format})
      .read([](std::string_view) { return &table; },
            [&](const SeedTable&, SeedRow row) { items.push_back(std::move(row.item)); });
  return items;
}

// A file of seeds, in any of the forms of JSON or CSV, and perhaps gzipped.
bool check(std::string_view input) {
  const ScratchFile file(input);
  std::vector<StoredItem> items;
  try {
    items = items_in(file, ItemFormat::Detect);
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).starts_with(file.path() + ':'),
            "a fault names its file and line");
    return false;
  }
  if (items.empty()) return false;

  std::string lines;
  for (const StoredItem& item : items) lines += fmt::format("{{\"Item\":{}}}\n", item.json());
  require(items_in(ScratchFile(lines), ItemFormat::Typed) == items,
          "the items read back equal as the lines of an export");
  return true;
}

const Registration registration("seed", check);

}  // namespace
}  // namespace freshet::fuzz

#include <optional>
#include <vector>

#include <fcntl.h>

#include "engine/transfers/input_items.hpp"
#include "fuzz/target.hpp"
#include "support/scratch_file.hpp"

namespace freshet::fuzz {
namespace {

// A few compressed bytes can hold millions.
constexpr int max_lines = 100;

// Returns whether the line gave an item.
bool check_line(s3::ObjectReader& object, std::string_view form, engine::CsvFormat& csv) try {
  static const std::vector<KeyAttribute> keys{{"s", ValueType::Number}, {"g", ValueType::Binary}};
  if (form == "CSV" && csv.header.empty()) {
    csv.header = engine::read_csv_cells(object, csv.delimiter.front());
    return false;
  }
  const std::optional<engine::InputPut> write = form == "CSV"
                                                    ? engine::read_csv_put(object, csv, keys)
                                                    : engine::read_json_put(object, form == "BULK");
  if (!write) return false;
  require(write->put.stored.parse() == write->put.item, "an imported item reads back equal");
  return true;
} catch (const ApiError&) {
  return false;
}

// A form, a space, and an object of a bucket. The forms are CSV, BULK for the lines of a bulk put,
// and NONE, GZIP or ZSTD for the lines of an export with that compression.
bool check(std::string_view input) {
  const auto [form, contents] = split_at(' ', input);
  const std::optional<s3::Compression> compression =
      form == "CSV" || form == "BULK" ? s3::Compression::None : s3::compressions.find(form);
  if (!compression) return false;

  const ScratchFile file(contents);
  bool has_item = false;
  try {
    s3::ObjectReader object({open(file.path().c_str(), O_RDONLY | O_CLOEXEC), "read the object"},
                            *compression);
    engine::CsvFormat csv;
    for (int line = 0; line < max_lines && engine::skip_empty_lines(object); ++line) {
      const std::int64_t start = object.offset();
      if (check_line(object, form, csv)) has_item = true;
      require(object.offset() > start, "the reader passes each line, even an invalid one");
    }
  } catch (const s3::BadContent&) {
    return false;
  }
  return has_item;
}

const Registration registration("import", check);

}  // namespace
}  // namespace freshet::fuzz

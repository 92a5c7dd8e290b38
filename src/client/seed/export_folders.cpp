#include "client/seed/export_folders.hpp"

#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"

namespace freshet::client {
namespace {

std::vector<Json> json_lines_in(const std::filesystem::path& path) {
  std::vector<Json> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (std::optional<Json> value = parse_json(line)) lines.push_back(*std::move(value));
  }
  return lines;
}

// The reader of a gzip file finds that it is cut short, unless nothing at all is left of it.
bool has_all_items(const std::filesystem::path& zipped, std::int64_t items) {
  if (exists(zipped)) return items == 0 || file_size(zipped) != 0;
  // The file may have been unzipped since.
  std::ifstream file(zipped.parent_path() / zipped.stem());
  for (std::string line; std::getline(file, line);) --items;
  return file.is_open() && items <= 0;
}

void check_export_is_whole(const std::filesystem::path& folder) {
  const auto refuse = [&](std::string_view problem) {
    throw std::runtime_error(fmt::format("the export in {} {}", folder.string(), problem));
  };
  if (exists(folder / "_started") && !exists(folder / "manifest-summary.json")) {
    refuse("has no manifest-summary.json, so it or its copy is unfinished");
  }
  for (const Json& summary : json_lines_in(folder / "manifest-summary.json")) {
    if (text_at(summary, {"exportType"}) == "INCREMENTAL_EXPORT") {
      refuse("is incremental, so it has changes and not items");
    }
    if (text_at(summary, {"outputFormat"}) == "ION")
      refuse("is in ION; export it as DYNAMODB_JSON");
  }
  if (exists(folder / "manifest-summary.json") && !exists(folder / "manifest-files.json")) {
    refuse("has no manifest-files.json, so its copy is unfinished");
  }
  for (const Json& entry : json_lines_in(folder / "manifest-files.json")) {
    const std::filesystem::path name =
        std::filesystem::path(text_at(entry, {"dataFileS3Key"})).filename();
    if (name.empty() ||
        has_all_items(folder / "data" / name, entry.value("itemCount", std::int64_t{0})))
      continue;
    refuse(fmt::format("lacks data/{}, or some of it, which its manifest lists", name.string()));
  }
}

}  // namespace

bool is_beside_export_data(const std::filesystem::path& file) {
  const std::string name = file.filename();
  return name.starts_with("manifest-") || name == "_started";
}

void check_export_folders(const std::set<std::filesystem::path>& folders) {
  if (folders.size() > 1) {
    throw std::runtime_error(fmt::format("{} and {} are both exports; name the one to load",
                                         folders.begin()->string(), folders.rbegin()->string()));
  }
  for (const std::filesystem::path& folder : folders) check_export_is_whole(folder);
}

}  // namespace freshet::client

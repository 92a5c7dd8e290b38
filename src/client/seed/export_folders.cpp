#include "client/seed/export_folders.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"

namespace freshet::client {
namespace {

std::runtime_error damaged(std::string_view place, std::string_view problem) {
  return std::runtime_error(
      fmt::format("{}: the manifest is damaged, since {}; copy the export again", place, problem));
}

Json object_in(std::string_view text, std::string_view place) {
  std::optional<Json> value = parse_json(text);
  if (!value || !value->is_object()) throw damaged(place, "this is not a JSON object");
  return *std::move(value);
}

// A manifest that is not there is read as empty.
std::ifstream open_manifest(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file && exists(path)) throw std::runtime_error(path.string() + " cannot be read");
  return file;
}

// AWS writes it on one line, but an editor may have indented it since.
Json read_summary(const std::filesystem::path& path) {
  if (!exists(path)) return Json::object();
  std::ostringstream text;
  text << open_manifest(path).rdbuf();
  return object_in(text.view(), path.string());
}

struct DataFile {
  std::filesystem::path name;
  std::int64_t items = 0;
};

std::vector<DataFile> read_file_list(const std::filesystem::path& path) {
  std::vector<DataFile> listed;
  std::ifstream file = open_manifest(path);
  std::size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    const std::string place = fmt::format("{}:{}", path.string(), ++number);
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const Json entry = object_in(line, place);
    const auto name = std::filesystem::path(text_at(entry, {"dataFileS3Key"})).filename();
    if (name.empty()) throw damaged(place, "this names no data file");
    const Json items = entry.value("itemCount", Json(0));
    if (!items.is_number_integer()) throw damaged(place, "its itemCount is not a whole number");
    listed.push_back({name, items.get<std::int64_t>()});
  }
  return listed;
}

// The reader of a gzip file finds that it is cut short, unless nothing at all is left of it.
bool has_all_items(const std::filesystem::path& zipped, std::int64_t items) {
  if (exists(zipped)) return items == 0 || file_size(zipped) != 0;
  // The file may have been unzipped since.
  std::ifstream file(zipped.parent_path() / zipped.stem());
  std::int64_t lines = 0;
  for (std::string line; std::getline(file, line);) ++lines;
  return file.is_open() && lines >= items;
}

void check_export_is_whole(const std::filesystem::path& folder) {
  const auto refuse = [&](std::string_view problem) {
    throw std::runtime_error(fmt::format("the export in {} {}", folder.string(), problem));
  };
  if (exists(folder / "_started") && !exists(folder / "manifest-summary.json")) {
    refuse("has no manifest-summary.json, so it or its copy is unfinished");
  }
  const Json summary = read_summary(folder / "manifest-summary.json");
  if (text_at(summary, {"exportType"}) == "INCREMENTAL_EXPORT") {
    refuse("is incremental, so it has changes and not items");
  }
  if (text_at(summary, {"outputFormat"}) == "ION") refuse("is in ION; export it as DYNAMODB_JSON");
  if (exists(folder / "manifest-summary.json") && !exists(folder / "manifest-files.json")) {
    refuse("has no manifest-files.json, so its copy is unfinished");
  }
  for (const auto& [name, items] : read_file_list(folder / "manifest-files.json")) {
    if (has_all_items(folder / "data" / name, items)) continue;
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

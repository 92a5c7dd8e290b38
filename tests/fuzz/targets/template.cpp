#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "auth/text_file.hpp"
#include "fuzz/target.hpp"
#include "project/handlers/handlers.hpp"
#include "project/project.hpp"
#include "project/seed_sources.hpp"
#include "support/scratch_file.hpp"

namespace freshet::fuzz {
namespace {

namespace fs = std::filesystem;

// The files of the project that is being read, with their contents.
std::map<fs::path, std::string>& written_files() {
  static std::map<fs::path, std::string> files;
  return files;
}

void write_project(const fs::path& folder, std::string_view input) {
  const bool is_assembly = input.starts_with(R"({"artifacts")");
  written_files().clear();
  for (const char* name : {is_assembly ? "manifest.json" : "template.yaml", "other.yml", ".env"}) {
    std::string_view contents;
    std::tie(contents, input) = split_at('\f', input);
    std::ofstream(folder / name, std::ios::binary) << contents;
    written_files()[(folder / name).lexically_normal()] = contents;
  }
}

// Works out every value, since a project reads only those that it needs.
void evaluate(const project::Value& value, int depth) {
  // A file can include itself.
  constexpr int max_depth = 50;
  if (depth == max_depth) return;
  if (value.kind() == project::Kind::Map) {
    for (const std::string& name : value.names()) evaluate(value[name], depth + 1);
  } else if (value.kind() == project::Kind::List) {
    for (const project::Value& item : value.items()) evaluate(item, depth + 1);
  } else if (const project::Unknown* unknown = value.unknown()) {
    require(!unknown->explanation().empty(), "an unknown value has a cause");
  }
}

// Up to three files, with form feeds between them: a template or else a CDK manifest, other.yml
// and .env.
bool check(std::string_view input) try {
  const ScratchFile scratch;
  const fs::path folder = fs::path(scratch.path()).parent_path();
  write_project(folder, input);

  const project::Project project({.templates = {folder.string()},
                                  .parameters = {{"Given", "a,b"}},
                                  .account = "000000000000"});
  std::set<std::string> tables;
  for (const project::DeclaredTable& table : project.tables()) {
    require(tables.insert(table.name).second, "no two tables have the same name");
  }
  for (const client::SeedSource& source : project::declared_seeds(project).sources) {
    const auto is_its_table = [&](const project::DeclaredTable& table) {
      return table.name == source.table || table.logical_id == source.table;
    };
    require(std::ranges::any_of(project.tables(), is_its_table), "a seed's table is declared");
  }
  std::set<std::string> handlers;
  for (const client::Handler& handler : project::read_handlers(project).handlers) {
    require(handlers.insert(handler.function.name).second, "no two handlers have the same name");
  }
  for (const project::Stack* stack : project.stacks()) evaluate(stack->root, 0);
  return !tables.empty();
} catch (const project::TemplateError&) {
  return false;
}

const Registration registration("template", check);

}  // namespace
}  // namespace freshet::fuzz

#ifdef FRESHET_CONFINE_READING
// Every file that a template names is read through this. Its functions can put any path together,
// so no test of the input could keep the fuzzer from the machine's other files.
std::string freshet::auth::read_text_file(const std::string& path) {
  const auto file = fuzz::written_files().find(std::filesystem::path(path).lexically_normal());
  if (file == fuzz::written_files().end()) throw std::runtime_error("the fuzzer did not write it");
  return file->second;
}
#endif

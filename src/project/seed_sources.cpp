#include "project/seed_sources.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/ascii.hpp"
#include "project/template/sources.hpp"
#include "project/template/text.hpp"

namespace freshet::project {
namespace {

// `choice` is start.seed: a switch, or the names of some categories with commas between.
bool is_chosen(const Value& choice, std::string_view category) {
  if (choice.kind() != Kind::Text) return true;
  const std::string text = choice.text();
  return equals_ignoring_case(text, "true") ||
         std::ranges::count(split(text, ","), category, trimmed) > 0;
}

// Why the file cannot seed the table. Empty if it can.
std::string obstacle_to(const client::SeedSource& source, const Project& project) {
  if (is_code(source.path)) return "it is code, which Freshet does not run";
  std::error_code error;
  if (!std::filesystem::exists(source.path, error)) {
    return error ? error.message() : "there is no such file";
  }
  const auto is_its_table = [&](const DeclaredTable& table) {
    return table.name == source.table || table.logical_id == source.table;
  };
  if (std::ranges::any_of(project.tables(), is_its_table)) return "";
  return "no template declares the table " + source.table;
}

void add_sources(const Value& entry, const Stack& stack, const Project& project,
                 DeclaredSeeds& seeds) {
  const auto add = [&](std::string_view list, client::ItemFormat format) {
    for (const Value& path : entry[list].items()) {
      const std::filesystem::path file = (stack.folder() / path.text()).lexically_normal();
      client::SeedSource source{file.string(), entry["table"].text(), format};
      if (const std::string obstacle = obstacle_to(source, project); obstacle.empty()) {
        seeds.sources.push_back(std::move(source));
      } else {
        seeds.warnings.push_back(
            path.origin().says(fmt::format("{} is passed over: {}", source.path, obstacle)));
      }
    }
  };
  add("sources", client::ItemFormat::Plain);
  add("rawsources", client::ItemFormat::Typed);
}

void add_categories(const Value& settings, const Stack& stack, const Project& project,
                    DeclaredSeeds& seeds) {
  const Value categories = settings["seed"];
  for (const Node::Member& category : categories.node()->members) {
    if (!is_chosen(settings["start"]["seed"], category.first)) continue;
    try {
      for (const Value& entry : categories[category.first]["sources"].items()) {
        add_sources(entry, stack, project, seeds);
      }
    } catch (const ValueError& error) {
      seeds.warnings.push_back(fmt::format("{}; the rest of the seeds in {} are passed over",
                                           error.what(), category.first));
    }
  }
}

}  // namespace

DeclaredSeeds declared_seeds(const Project& project) {
  DeclaredSeeds seeds;
  for (const Stack* stack : project.stacks()) {
    if (stack->dialect != Dialect::Serverless) continue;
    for (const char* plugin : {"dynamodb", "serverless-dynamodb"}) {
      add_categories(stack->root["custom"][plugin], *stack, project, seeds);
    }
  }
  return seeds;
}

}  // namespace freshet::project

#include "client/seed/seed_plan.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/ascii.hpp"
#include "client/seed/row_writer.hpp"
#include "client/terminal.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

// CDK ends a logical id with eight hexadecimal digits, which nobody would put in a file's name.
std::string_view without_cdk_hash(std::string_view id) {
  constexpr std::size_t digits = 8;
  if (id.size() <= digits) return id;
  const std::size_t stem = id.size() - digits;
  const bool has_hash = id.find_first_not_of("0123456789ABCDEF", stem) == std::string_view::npos;
  return has_hash ? id.substr(0, stem) : id;
}

// How well the name fits the table. Higher is better, and 0 is not at all.
int fit_of(const SeedTable& table, std::string_view name) {
  if (name == table.name) return 4;
  if (name == table.logical_id) return 3;
  if (equals_ignoring_case(name, table.name) || equals_ignoring_case(name, table.logical_id)) {
    return 2;
  }
  return equals_ignoring_case(name, without_cdk_hash(table.logical_id)) ? 1 : 0;
}

}  // namespace

SeedPlan::SeedPlan(const std::vector<SeedSource>& sources, std::vector<SeedTable> tables,
                   const SeedOptions& options, const std::stop_token& stop)
    : tables_(std::move(tables)) {
  for (const SeedSource& source : sources) add_inputs(source, options);

  const ProgressBar bar("Checking", 0);
  std::int64_t checked = 0;
  auto unused_types = options.column_types;
  for (Input& input : inputs_) {
    const auto find_route = [&](std::string_view named) {
      const auto known = input.routes.find(named);
      if (known != input.routes.end()) return known->second;
      const std::string name(named);
      return input.routes.emplace(name, route(input, name)).first->second;
    };
    const auto count = [&](const SeedTable& table, const SeedRow&) {
      throw_if_stopped(stop);
      ++rows_[table.name];
      if (++checked % 10'000 == 0) bar.show(checked);
    };
    const std::int64_t before = checked;
    const auto [headings, totals_line] = input.file.read(find_route, count);
    for (const std::string& heading : headings) unused_types.erase(heading);
    if (checked == before) warnings_.push_back(input.file.label() + " has no rows");
    if (totals_line) {
      warnings_.push_back(
          fmt::format("{}:{}: this looks like a row of totals, but is taken for an item",
                      input.file.label(), *totals_line));
    }
  }
  if (!unused_types.empty()) {
    throw std::runtime_error(
        fmt::format("--column-type names \"{}\", but no CSV file has that heading",
                    unused_types.begin()->first));
  }
}

void SeedPlan::add_inputs(const SeedSource& source, const SeedOptions& options) {
  const SeedTable* chosen = source.table.empty() ? nullptr : find_table(source.table);
  if (chosen == nullptr && !source.table.empty()) {
    throw std::runtime_error(
        fmt::format("{} is for a table {}, but {}", source.path, source.table, known_tables()));
  }
  SeedOptions own = options;
  if (source.format != ItemFormat::Detect) own.format = source.format;
  for (const FoundSeed& found : find_seed_files(source.path, chosen != nullptr, warnings_)) {
    const auto is_its_name = [&](const std::string& id) {
      return equals_ignoring_case(id, found.named_after);
    };
    if (chosen == nullptr && std::ranges::any_of(options.switched_off, is_its_name) &&
        find_table(found.named_after) == nullptr) {
      warnings_.push_back(fmt::format(
          "the seeds of {} are passed over, since its Condition is false", found.named_after));
      continue;
    }
    inputs_.push_back({SeedFile(found.path, own), chosen, found.named_after});
  }
}

void SeedPlan::write(const std::string& table, const Endpoint& endpoint,
                     const std::stop_token& stop) const {
  const auto is_wanted = [&](const auto& route) {
    return route.second != nullptr && route.second->name == table;
  };
  RowWriter writer(table, rows_.at(table), endpoint, stop);
  for (const Input& input : inputs_) {
    if (std::ranges::none_of(input.routes, is_wanted)) continue;
    const auto find_route = [&](std::string_view named) {
      const auto known = input.routes.find(named);
      if (known == input.routes.end()) throw std::runtime_error("the file has just been changed");
      return is_wanted(*known) ? known->second : nullptr;
    };
    input.file.read(find_route, [&](const SeedTable&, SeedRow row) { writer.add(std::move(row)); });
  }
  writer.finish();
}

const SeedTable* SeedPlan::find_table(std::string_view name) const {
  if (name.empty()) return nullptr;
  const auto fit = [&](const SeedTable& table) { return fit_of(table, name); };
  const auto best = std::ranges::max_element(tables_, {}, fit);
  if (best == tables_.end() || fit(*best) == 0) return nullptr;
  if (std::ranges::count(tables_, fit(*best), fit) > 1) {
    throw std::runtime_error(
        fmt::format("{} could mean more than one table; {}", name, known_tables()));
  }
  return &*best;
}

const SeedTable* SeedPlan::route(Input& input, const std::string& named) {
  const SeedTable* table = find_table(named);
  if (table != nullptr && (input.chosen == nullptr || input.chosen == table)) return table;

  const SeedTable* own = input.chosen != nullptr ? input.chosen : find_table(input.named_after);
  if (named.empty()) {
    if (own != nullptr) return own;
    throw std::runtime_error(fmt::format("name this file after its table: there is no {}, and {}",
                                         input.named_after, known_tables()));
  }
  if (input.named.empty()) input.named = input.file.named_tables();
  // A file that was made for one table may go into another, such as the same one in a new stage.
  if (own != nullptr && input.named.size() == 1) return own;
  const auto is_chosen = [&](const std::string& name) { return find_table(name) == input.chosen; };
  if (input.chosen != nullptr && std::ranges::any_of(input.named, is_chosen)) {
    warnings_.push_back(
        fmt::format("{}: the rows for {} are passed over", input.file.label(), named));
    return nullptr;
  }
  throw std::runtime_error(
      fmt::format("this row is for a table {}, but {}", named,
                  input.chosen != nullptr ? "none is for " + input.chosen->name : known_tables()));
}

std::string SeedPlan::known_tables() const {
  if (tables_.empty()) return "no table is declared";
  std::vector<std::string> names;
  names.reserve(tables_.size());
  for (const SeedTable& table : tables_) {
    const bool has_two_names = !table.logical_id.empty() && table.logical_id != table.name;
    names.push_back(has_two_names ? fmt::format("{} ({})", table.name, table.logical_id)
                                  : table.name);
  }
  return fmt::format("the tables are {}", fmt::join(names, ", "));
}

}  // namespace freshet::client

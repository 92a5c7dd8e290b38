#include <algorithm>
#include <span>
#include <utility>

#include "expression/evaluate.hpp"

namespace freshet::expression {
namespace {

// Returns null if the step leads nowhere.
const Value* child_of(const Value& parent, const Path::Step& step) {
  if (const auto* name = std::get_if<std::string>(&step)) {
    const auto* map = parent.as<Map>();
    return map ? map->find(*name) : nullptr;
  }
  const auto* list = parent.as<List>();
  const std::size_t position = std::get<std::size_t>(step);
  return list && position < list->size() ? &(*list)[position] : nullptr;
}

const Value* follow(const Value* value, std::span<const Path::Step> steps) {
  for (const Path::Step& step : steps) {
    if (value == nullptr) break;
    value = child_of(*value, step);
  }
  return value;
}

// These are sorted, so that paths with a common beginning lie together, the shortest first.
using Paths = std::span<const Path* const>;

// Removes and returns the leading paths that agree in `part(path)`.
template <class Part>
Paths take_group(Paths& paths, const Part& part) {
  std::size_t count = 1;
  while (count < paths.size() && part(*paths[count]) == part(*paths[0])) ++count;
  const Paths group = paths.first(count);
  paths = paths.subspan(count);
  return group;
}

// What the paths select within `value`, to which their first `depth` steps have led.
std::optional<Value> select(const Value* value, Paths paths, std::size_t depth) {
  if (value == nullptr) return std::nullopt;
  if (paths.front()->steps.size() == depth) return *value;

  const auto next_step = [&](const Path& path) -> const Path::Step& { return path.steps[depth]; };
  List elements;
  Map members;
  while (!paths.empty()) {
    const Paths group = take_group(paths, next_step);
    const Path::Step& step = next_step(*group.front());
    std::optional<Value> part = select(child_of(*value, step), group, depth + 1);
    if (!part) continue;
    if (const auto* name = std::get_if<std::string>(&step)) {
      members.set(*name, std::move(*part));
    } else {
      elements.push_back(std::move(*part));
    }
  }
  if (!members.empty()) return Value(std::move(members));
  if (!elements.empty()) return Value(std::move(elements));
  return std::nullopt;
}

}  // namespace

const Value* value_at(const Item& item, const Path& path) {
  return follow(item.find(path.attribute), path.steps);
}

const Value* container_of(const Item& item, const Path& path) {
  if (path.steps.empty()) return nullptr;
  const Value* container =
      follow(item.find(path.attribute), std::span(path.steps).first(path.steps.size() - 1));
  const ValueType needed =
      std::holds_alternative<std::string>(path.steps.back()) ? ValueType::Map : ValueType::List;
  return container && container->type() == needed ? container : nullptr;
}

Value* container_of(Item& item, const Path& path) {
  return const_cast<Value*>(container_of(std::as_const(item), path));
}

Item project(const Projection& projection, const Item& item) {
  std::vector<const Path*> sorted;
  sorted.reserve(projection.paths.size());
  for (const Path& path : projection.paths) sorted.push_back(&path);
  std::ranges::sort(sorted, [](const Path* left, const Path* right) { return *left < *right; });

  std::vector<Attribute> attributes;
  attributes.reserve(std::min(sorted.size(), item.size()));
  for (Paths paths = sorted; !paths.empty();) {
    const Paths group =
        take_group(paths, [](const Path& path) -> const std::string& { return path.attribute; });
    const std::string& name = group.front()->attribute;
    if (std::optional<Value> part = select(item.find(name), group, 0)) {
      attributes.push_back({name, std::move(*part)});
    }
  }
  return Item(std::move(attributes));
}

}  // namespace freshet::expression

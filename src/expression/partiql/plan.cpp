#include "expression/partiql/plan.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>

#include <fmt/format.h>

#include "expression/evaluate.hpp"
#include "expression/key_condition.hpp"
#include "model/error.hpp"

namespace freshet::expression::partiql {
namespace {

using Kind = Condition::Kind;
using Values = std::vector<const Value*>;

constexpr std::size_t max_partitions = 50;
// Past this many reads, the values of a sort key are found by the filter instead.
constexpr std::size_t max_reads = 100;

// The conditions that are joined by AND at the top of `where`.
std::vector<const Condition*> conjuncts_of(const Condition& where) {
  if (where.kind != Kind::And) return {&where};
  std::vector<const Condition*> conjuncts;
  for (const Condition& child : where.children) {
    const std::vector<const Condition*> more = conjuncts_of(child);
    conjuncts.insert(conjuncts.end(), more.begin(), more.end());
  }
  return conjuncts;
}

bool is_equality(const Condition& test) {
  return test.kind == Kind::Equal || test.kind == Kind::In;
}

// The values with which a test compares the attribute, or none if it is any other kind of test.
// Throws ValidationException if one is of the wrong type, or too long for a key.
Values compared_values(const Condition& test, const KeyAttribute& attribute) {
  if (!is_equality(test) && !can_bound_key(test.kind)) return {};
  const auto* path = std::get_if<Path>(&test.operands.front().node);
  if (path == nullptr || path->attribute != attribute.name || !path->steps.empty()) return {};

  Values values;
  for (const Operand& operand : std::span(test.operands).subspan(1)) {
    const auto* value = std::get_if<Value>(&operand.node);
    if (value == nullptr) return {};
    if (value->type() != attribute.type) {
      throw validation_error(
          "Key attribute's data type should match its data type in table's schema: Key " +
          attribute.name);
    }
    // A plan copies the value into each of its reads, so one too long for any key is refused now.
    if (size_bytes(*value) > max_partition_bytes) {
      throw invalid_parameter("Size of key has exceeded the maximum size limit. Key: " +
                              attribute.name);
    }
    values.push_back(value);
  }
  return values;
}

// Separates the whole key from the rest of `where`. Returns nullopt if part of the key is missing.
std::optional<ItemPlan> split_off_key(const Condition& where, const KeySchema& schema) {
  std::vector<const Condition*> conjuncts = conjuncts_of(where);
  ItemPlan plan;
  for (const KeyAttribute& attribute : schema.attributes) {
    const auto term = std::ranges::find_if(conjuncts, [&](const Condition* test) {
      return is_equality(*test) && compared_values(*test, attribute).size() == 1;
    });
    if (term == conjuncts.end()) return std::nullopt;
    plan.key.set(attribute.name, *compared_values(**term, attribute).front());
    conjuncts.erase(term);
  }
  std::vector<Condition> rest;
  rest.reserve(conjuncts.size());
  for (const Condition* conjunct : conjuncts) rest.push_back(*conjunct);
  plan.condition = join(Kind::And, std::move(rest));
  return plan;
}

ItemPlan require_key(const Condition& where, const KeySchema& schema) {
  std::optional<ItemPlan> plan = split_off_key(where, schema);
  if (!plan) throw missing_key_equality();
  return std::move(*plan);
}

ItemPlan on_existing_item(ItemPlan plan, const KeySchema& schema) {
  auto parts = moved_into_vector(test_attribute(Kind::Exists, schema.attributes[0].name));
  if (plan.condition) parts.push_back(std::move(*plan.condition));
  return {std::move(plan.key), join(Kind::And, std::move(parts))};
}

// Evaluates the condition on the key attributes in `fixed`. Returns nullopt if it reads any others.
std::optional<bool> decided_by(const Item& fixed, const Condition& condition) {
  const auto is_fixed = [&](std::string_view name) { return fixed.find(name) != nullptr; };
  if (!std::ranges::all_of(attributes_of(condition), is_fixed)) return std::nullopt;
  return matches(condition, fixed);
}

// The values that the attribute can have in an item that meets `where` and has the key attributes
// in `fixed`. Returns nullopt if `where` does not limit them to a list.
std::optional<Values> candidates(const Condition& where, const KeyAttribute& attribute,
                                 const Item& fixed) {
  if (where.kind == Kind::And) {
    std::optional<Values> fewest;
    for (const Condition& child : where.children) {
      std::optional<Values> values = candidates(child, attribute, fixed);
      if (values && (!fewest || values->size() < fewest->size())) fewest = std::move(values);
    }
    return fewest;
  }
  if (where.kind == Kind::Or) {
    Values all;
    for (const Condition& child : where.children) {
      const std::optional<Values> values = candidates(child, attribute, fixed);
      if (!values) return std::nullopt;
      all.insert(all.end(), values->begin(), values->end());
    }
    return all;
  }
  if (decided_by(fixed, where) == false) return Values{};
  Values values = is_equality(where) ? compared_values(where, attribute) : Values{};
  return values.empty() ? std::nullopt : std::optional(std::move(values));
}

void sort_distinct(Values& values, bool descending) {
  std::ranges::sort(values, [&](const Value* left, const Value* right) {
    return std::is_lt(descending ? compare(*right, *left) : compare(*left, *right));
  });
  const auto same = [](const Value* left, const Value* right) { return *left == *right; };
  values.erase(std::ranges::unique(values, same).begin(), values.end());
}

// Turns a WHERE into Queries. It fixes the key's attributes in order, to each value that WHERE
// allows, and adds a Query once the next attribute's values cannot be listed. No two overlap.
class Planner {
 public:
  Planner(const Select& select, const KeySchema& schema)
      : select_(select), schema_(schema), conjuncts_(conjuncts_of(*select.where)) {
    needed_.resize(conjuncts_.size());
  }

  ReadPlan plan() && {
    if (!expand({})) return {.filter = select_.where};
    std::vector<Condition> rest;
    for (std::size_t i = 0; i < conjuncts_.size(); ++i) {
      if (needed_[i]) rest.push_back(*conjuncts_[i]);
    }
    if (partitions_ > 1 && !select_.order.empty() &&
        select_.order[0].attribute != schema_.attributes[0].name) {
      throw validation_error(
          "Must have hash key in ORDER BY clause when more than one hash key condition specified "
          "in WHERE clause.");
    }
    return {std::move(reads_), join(Kind::And, std::move(rest)),
            !descends(schema_.partition_count)};
  }

 private:
  bool descends(std::size_t position) const {
    if (position >= schema_.attributes.size()) return false;
    const auto ordering =
        std::ranges::find(select_.order, schema_.attributes[position].name, &Ordering::attribute);
    return ordering != select_.order.end() && ordering->descending;
  }

  // The values of the key attribute after those in `fixed`, in the order in which to read them.
  // Returns none if they cannot be listed.
  Values next_values(const Item& fixed) const {
    const std::size_t position = fixed.size();
    if (position == schema_.attributes.size()) return {};
    Values values =
        candidates(*select_.where, schema_.attributes[position], fixed).value_or(Values{});
    sort_distinct(values, descends(std::min(position, schema_.partition_count)));
    const bool too_many = reads_.size() + values.size() > max_reads;
    return too_many && !schema_.is_partition(position) ? Values{} : values;
  }

  // Adds the reads for the keys that begin with `fixed`. Returns false if only a Scan will do.
  bool expand(const Item& fixed) {
    if (fixed.size() == schema_.partition_count && ++partitions_ > max_partitions) {
      throw validation_error("Too many decomposed read operations for a given query.");
    }
    const Values values = next_values(fixed);
    if (values.empty()) {
      if (schema_.is_partition(fixed.size())) return false;
      add_read(fixed);
    }
    return std::ranges::all_of(values, [&](const Value* value) {
      Item more = fixed;
      more.set(schema_.attributes[fixed.size()].name, *value);
      return expand(more);
    });
  }

  void add_read(const Item& fixed) {
    std::vector<Condition> terms;
    for (const auto& [name, value] : fixed) {
      terms.push_back(test_attribute(Kind::Equal, name, {value}));
    }
    const bool is_whole_key = fixed.size() == schema_.attributes.size();
    const Condition* range =
        is_whole_key ? nullptr : add_range(schema_.attributes[fixed.size()], terms);
    reads_.push_back(*join(Kind::And, std::move(terms)));
    for (std::size_t i = 0; i < conjuncts_.size(); ++i) {
      if (conjuncts_[i] != range && decided_by(fixed, *conjuncts_[i]) != true) needed_[i] = true;
    }
  }

  // Adds any range that WHERE puts on the attribute to `terms`. Returns the conjunct that this
  // makes redundant in the filter, or null.
  const Condition* add_range(const KeyAttribute& attribute, std::vector<Condition>& terms) const {
    if (std::optional<Condition> both = between_bounds(attribute)) {
      terms.push_back(std::move(*both));
      return nullptr;
    }
    const Condition* range =
        find_test(attribute, {Kind::Between, Kind::BeginsWith, Kind::Greater, Kind::GreaterOrEqual,
                              Kind::Less, Kind::LessOrEqual});
    if (range != nullptr) terms.push_back(*range);
    return range;
  }

  // A key condition has room for one test, so two bounds widen to a BETWEEN and stay in the filter.
  std::optional<Condition> between_bounds(const KeyAttribute& attribute) const {
    const Condition* lower = find_test(attribute, {Kind::Greater, Kind::GreaterOrEqual});
    const Condition* upper = find_test(attribute, {Kind::Less, Kind::LessOrEqual});
    if (lower == nullptr || upper == nullptr) return std::nullopt;
    const Value& from = *compared_values(*lower, attribute).front();
    const Value& to = *compared_values(*upper, attribute).front();
    if (std::is_gt(compare(from, to))) return std::nullopt;
    return test_attribute(Kind::Between, attribute.name, {from, to});
  }

  const Condition* find_test(const KeyAttribute& attribute,
                             std::initializer_list<Kind> kinds) const {
    const auto found = std::ranges::find_if(conjuncts_, [&](const Condition* test) {
      return std::ranges::count(kinds, test->kind) > 0 &&
             !compared_values(*test, attribute).empty();
    });
    return found == conjuncts_.end() ? nullptr : *found;
  }

  const Select& select_;
  const KeySchema& schema_;
  std::vector<const Condition*> conjuncts_;
  // For each conjunct, whether some read can give an item that fails it.
  std::vector<bool> needed_;
  std::vector<Condition> reads_;
  std::size_t partitions_ = 0;
};

void check_order(const Select& select, const KeySchema& schema) {
  if (!select.where) {
    throw validation_error("Must have WHERE clause in the statement when using ORDER BY clause.");
  }
  for (const Ordering& ordering : select.order) {
    if (schema.contains(ordering.attribute)) continue;
    throw validation_error(
        fmt::format("Variable reference {} in ORDER BY clause must be part of the primary key",
                    ordering.attribute));
  }
}

}  // namespace

ItemPlan plan_write(const Update& update, const KeySchema& schema) {
  return on_existing_item(require_key(update.where, schema), schema);
}

ItemPlan plan_write(const Delete& deletion, const KeySchema& schema) {
  ItemPlan plan = require_key(deletion.where, schema);
  if (plan.condition) {
    plan.condition =
        join(Kind::Or, moved_into_vector(test_attribute(Kind::NotExists, schema.attributes[0].name),
                                         std::move(*plan.condition)));
  }
  return plan;
}

ItemPlan plan_write(const Exists& exists, const KeySchema& schema) {
  return on_existing_item(require_key(exists.where, schema), schema);
}

std::optional<ItemPlan> plan_get(const Select& select, const KeySchema& schema) {
  return select.where ? split_off_key(*select.where, schema) : std::nullopt;
}

ReadPlan plan_read(const Select& select, const KeySchema& schema) {
  if (!select.order.empty()) check_order(select, schema);
  if (!select.where) return {};
  ReadPlan plan = Planner(select, schema).plan();
  if (plan.key_conditions.empty() && !select.order.empty()) {
    throw validation_error(
        "Must have at least one non-optional hash key condition in WHERE clause when using ORDER "
        "BY clause.");
  }
  return plan;
}

}  // namespace freshet::expression::partiql

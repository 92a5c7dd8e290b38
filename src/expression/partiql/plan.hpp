#pragma once

#include <optional>
#include <vector>

#include "expression/partiql/statement.hpp"
#include "model/key_schema.hpp"

// Splits a statement's WHERE into the keys to look up and a condition on the items found. Each
// function throws AWS's ValidationException for a statement that the key schema cannot serve.
namespace freshet::expression::partiql {

// The key of one item, and the condition that the item must meet.
struct ItemPlan {
  Item key;
  std::optional<Condition> condition;
};

// WHERE must give the whole key. The plan's condition also covers a missing item, which fails an
// UPDATE or an EXISTS and passes a DELETE.
ItemPlan plan_write(const Update& update, const KeySchema& schema);
ItemPlan plan_write(const Delete& deletion, const KeySchema& schema);
ItemPlan plan_write(const Exists& exists, const KeySchema& schema);

// Plans a SELECT in a batch or a transaction. Returns nullopt unless WHERE gives the whole key. The
// caller leaves out an item that fails the plan's condition.
std::optional<ItemPlan> plan_get(const Select& select, const KeySchema& schema);

struct ReadPlan {
  // The caller runs one Query for each, in this order, or a Scan if there are none.
  std::vector<Condition> key_conditions;
  // Unlike a Query's own filter, it may read key attributes.
  std::optional<Condition> filter;
  // This is each Query's ScanIndexForward.
  bool forward = true;
};

// Plans a SELECT of any number of items. If the statement names an index, pass that index's schema.
ReadPlan plan_read(const Select& select, const KeySchema& schema);

}  // namespace freshet::expression::partiql

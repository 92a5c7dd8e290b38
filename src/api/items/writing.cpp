#include "api/items/writing.hpp"

#include "api/protocol/names.hpp"
#include "expression/evaluate.hpp"
#include "model/value_json.hpp"

namespace freshet::api {
namespace {

constexpr auto failure_returns = enum_names<bool>({{true, "ALL_OLD"}, {false, "NONE"}});

using Action = decltype(engine::ItemWrite::action);

Action action_of(ActionKind kind, Item attributes) {
  switch (kind) {
    case ActionKind::Put:
      return engine::Put(std::move(attributes));
    case ActionKind::Update:
      return engine::Update{.key = std::move(attributes), .expression = {}};
    case ActionKind::Delete:
      return engine::Delete{std::move(attributes)};
    case ActionKind::Check:
      break;
  }
  return engine::Check{std::move(attributes)};
}

std::optional<StoredItem> updated_part(const std::optional<StoredItem>& item,
                                       const engine::ItemWrite& write) {
  if (!item) return std::nullopt;
  const expression::Update& update = std::get<engine::Update>(write.action).expression;
  const Item part = expression::project(expression::targets_of(update), item->parse());
  return part.empty() ? std::nullopt : std::optional(StoredItem(part));
}

}  // namespace

WriteAction::WriteAction(ActionKind kind, const Fields& in, const Namespace& caller)
    : kind_(kind),
      in_(in),
      table_(table_name(in, caller)),
      attributes_(in.map(kind == ActionKind::Put ? "Item" : "Key")),
      return_item_on_failure_(wants_item_on_failure(in)) {}

engine::ItemWrite WriteAction::compile_alone() && {
  return kind_ == ActionKind::Update
             ? compile({"AttributeUpdates", "Expected", "ConditionalOperator"})
             : compile({"Expected", "ConditionalOperator"});
}

engine::ItemWrite WriteAction::compile_for_transaction() && { return compile({}); }

engine::ItemWrite WriteAction::compile(ParameterNames legacy) {
  Action action = action_of(kind_, read_item(attributes_));
  auto* update = std::get_if<engine::Update>(&action);
  Expressions expressions =
      update ? read_expressions(in_, {"UpdateExpression", "ConditionExpression"}, legacy)
             : read_expressions(in_, {"ConditionExpression"}, legacy);
  if (update) update->expression = std::move(expressions.update);
  return {.table = std::move(table_),
          .action = std::move(action),
          .condition = std::move(expressions.condition),
          .return_item_on_failure = return_item_on_failure_};
}

bool wants_item_on_failure(const Fields& in) {
  return in.optional_choice("ReturnValuesOnConditionCheckFailure", failure_returns).value_or(false);
}

std::optional<StoredItem> returned_item(ReturnValues wanted, const engine::ItemWrite& write,
                                        engine::WriteOutcome& outcome) {
  switch (wanted) {
    case ReturnValues::AllOld:
      return std::move(outcome.before);
    case ReturnValues::AllNew:
      return std::move(outcome.after);
    case ReturnValues::UpdatedOld:
      return updated_part(outcome.before, write);
    case ReturnValues::UpdatedNew:
      return updated_part(outcome.after, write);
    case ReturnValues::None:
      break;
  }
  return std::nullopt;
}

engine::WriteRequest single_write(const Namespace& owner, engine::ItemWrite write) {
  engine::WriteRequest request;
  request.owner = owner;
  request.writes.push_back(std::move(write));
  return request;
}

}  // namespace freshet::api

#include "api/items/fingerprint.hpp"
#include "api/items/item_lists.hpp"
#include "api/items/operations.hpp"
#include "api/items/reports.hpp"
#include "api/items/writing.hpp"

namespace freshet::api {
namespace {

constexpr auto action_kinds = enum_names<ActionKind>({
    {ActionKind::Check, "ConditionCheck"},
    {ActionKind::Put, "Put"},
    {ActionKind::Delete, "Delete"},
    {ActionKind::Update, "Update"},
});

void add_action(const Fields& element, const Namespace& caller, std::vector<WriteAction>& actions) {
  const std::size_t before = actions.size();
  for (const auto& [kind, name] : action_kinds.entries) {
    const std::optional<Fields> in = element.optional_object(name);
    if (!in) continue;
    actions.emplace_back(kind, *in, caller);
    if (kind == ActionKind::Update) in->require("UpdateExpression");
    if (kind == ActionKind::Check) in->require("ConditionExpression");
  }
  if (actions.size() != before + 1) {
    throw validation_error("TransactItems can only contain one of Check, Put, Update or Delete");
  }
}

}  // namespace

Answer transact_write_items(const Fields& in, const Call& call) {
  Reports reports = Reports::of_capacity_and_collections(in);
  engine::WriteRequest request{
      call.caller(), engine::WriteRequest::Kind::Transaction, {}, read_token(in, "TransactItems")};
  const auto elements = in.objects("TransactItems", transaction_length, "TransactWriteItem");
  std::vector<WriteAction> actions;
  actions.reserve(elements.size());
  for (const Fields& element : elements) add_action(element, call.caller(), actions);

  request.writes.reserve(actions.size());
  for (WriteAction& action : actions) {
    reports.note_spelling(action.table(), action.table_spelling());
    request.writes.push_back(std::move(action).compile_for_transaction());
  }

  return after_commit(std::move(request), [reports = std::move(reports)](
                                              JsonWriter& out, const engine::WriteRequest& done,
                                              const engine::WriteResult& result) mutable {
    reports.write(out, done, result);
  });
}

}  // namespace freshet::api

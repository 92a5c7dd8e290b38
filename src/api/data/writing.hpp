#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "api/data/expressions.hpp"
#include "api/operation.hpp"
#include "engine/engine.hpp"

// What the operations that write have in common.
namespace freshet::api {

enum class ActionKind { Put, Update, Delete, Check };

// One write, as PutItem, UpdateItem, DeleteItem and a transaction's actions all describe it.
// AWS reports every broken constraint before any other fault, so reading is apart from compiling.
class WriteAction {
 public:
  WriteAction(ActionKind, const Fields&, const Namespace& caller);

  const TableName& table() const { return table_; }
  std::string_view table_spelling() const { return in_.string("TableName"); }

  engine::ItemWrite compile_alone() &&;
  // A transaction takes no legacy parameters.
  engine::ItemWrite compile_for_transaction() &&;

 private:
  engine::ItemWrite compile(ParameterNames legacy);

  ActionKind kind_;
  Fields in_;
  TableName table_;
  // The item of a put, and the key of anything else.
  JsonView attributes_;
  bool return_item_on_failure_;
};

// Reads ReturnValuesOnConditionCheckFailure.
bool wants_item_on_failure(const Fields&);

using expression::ReturnValues;

// Nullopt where there would be no attribute. Takes whole items out of the outcome.
std::optional<StoredItem> returned_item(ReturnValues, const engine::ItemWrite&,
                                        engine::WriteOutcome&);

engine::WriteRequest single_write(const Namespace& owner, engine::ItemWrite);

// Has the request committed. Once it is durable, answers with the members that
// `render(JsonWriter&, const WriteRequest&, WriteResult&)` writes.
template <class Render>
void submit(const Call& call, engine::WriteRequest request, const Reply& reply, Render render) {
  auto answer = [reply, render = std::move(render)](
                    const engine::WriteRequest& done,
                    std::variant<engine::WriteResult, std::exception_ptr> ending) mutable {
    if (auto* result = std::get_if<engine::WriteResult>(&ending)) {
      reply.send([&](JsonWriter& out) { render(out, done, *result); });
    } else {
      reply.fail(std::get<std::exception_ptr>(ending));
    }
  };
  call.engine().submit(std::move(request), std::move(answer));
}

}  // namespace freshet::api

#include "engine/write/write_plan.hpp"

#include <algorithm>
#include <set>

#include "base/overloaded.hpp"
#include "engine/format/item_keys.hpp"
#include "engine/txn/lookup.hpp"
#include "engine/write/indexes.hpp"
#include "engine/write/local_index_limit.hpp"
#include "model/cancellation.hpp"
#include "model/wording/expressions.hpp"
#include "model/wording/partiql.hpp"
#include "model/wording/replicas.hpp"
#include "model/wording/values.hpp"

namespace freshet::engine {
namespace {

// Makes the checks of an update that do not depend on the stored item.
void check_update(const TableSpec& table, const expression::Update& update) {
  Item index_keys;
  for (const expression::Update::Action& action : update.actions) {
    const std::string& name = action.target.attribute;
    if (table.key.contains(name)) throw wording::key_not_updatable(name);
    const auto has_in_key = [&](const IndexSpec& index) { return index.key.contains(name); };
    if (std::ranges::none_of(table.indexes, has_in_key)) continue;
    check_not_within_key(table, action.target);
    if (action.kind != expression::Update::Action::Kind::Set) continue;
    if (const auto* value = std::get_if<Value>(&action.operand->node)) index_keys.set(name, *value);
  }
  check_updated_index_keys(table, Item(), index_keys);
}

Bytes row_key_of_put(const KeySchema& schema, const Item& item, WriteRequest::Kind kind) {
  try {
    return row_key_of_item(schema, item);
  } catch (const SchemaMismatch&) {
    // BatchWriteItem does not say what is wrong with the key.
    if (kind == WriteRequest::Kind::Batch) throw SchemaMismatch();
    throw;
  }
}

WritePlan::Target target_of(TablePtr table, const ItemWrite& write, WriteRequest::Kind kind) {
  const TableSpec& spec = table->spec;
  WritePlan::Target target{.row = {storage::Space::Items, table->id.text(), ""}};
  std::visit(Overloaded{[&](const Put& put) {
                          target.row.key = checked_row_key(spec, put, kind);
                          copy_key(spec.key, put.item, target.key);
                        },
                        [&](const auto& keyed) {
                          target.row.key = row_key_of_key(spec.key, keyed.key);
                          target.key = keyed.key;
                        }},
             write.action);
  if (const auto* update = std::get_if<Update>(&write.action)) {
    check_update(spec, update->expression);
  }
  target.table = std::move(table);
  return target;
}

WritePlan::Target target_in(const WriteRequest& request, std::size_t position, TablePtr table) try {
  return target_of(std::move(table), request.writes[position], request.kind);
} catch (const SchemaMismatch&) {
  throw;
} catch (const ApiError& error) {
  if (!request.is_of_statements) throw;
  throw wording::invalid_transact_statement(position, error.message());
}

void check_distinct(const WritePlan& plan, bool transaction) {
  std::set<std::pair<const Table*, std::string_view>> seen;
  for (const WritePlan::Target& target : plan.targets) {
    if (!seen.emplace(target.table.get(), target.row.key).second) throw repeated_item(transaction);
  }
}

}  // namespace

Bytes checked_row_key(const TableSpec& table, const Put& put, WriteRequest::Kind kind) {
  Bytes key = row_key_of_put(table.key, put.item, kind);
  check_index_keys(table, put.item);
  if (is_too_large_for_local_indexes(table, Item(), put.item)) throw wording::item_too_large();
  return key;
}

WritePlan plan_write(Context& context, const WriteRequest& request) {
  WritePlan plan;
  const auto refuse = [&] {
    plan.targets.clear();
    plan.refusal = std::current_exception();
  };
  try {
    plan.targets.reserve(request.writes.size());
    const bool transaction = request.kind == WriteRequest::Kind::Transaction;
    for_each_part<SchemaMismatch>(request.writes.size(), transaction, [&](std::size_t i) {
      const ItemWrite& write = request.writes[i];
      TablePtr table = plan.tables.table(context, request.owner, write.table, write.table_id);
      if (transaction && table->is_strongly_replicated()) throw wording::strong_transaction();
      plan.targets.push_back(target_in(request, i, std::move(table)));
    });
    if (plan.targets.size() > 1) check_distinct(plan, transaction);
  } catch (const ApiError&) {
    refuse();
  } catch (const storage::Damage&) {
    // Unlike a failure of the database, this concerns only the requests that name the table.
    refuse();
  }
  return plan;
}

}  // namespace freshet::engine

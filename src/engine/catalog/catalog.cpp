#include "engine/catalog/catalog.hpp"

#include <fmt/format.h>

#include "base/log.hpp"
#include "engine/catalog/damaged_tables.hpp"
#include "engine/catalog/deletion.hpp"
#include "engine/catalog/lag.hpp"
#include "engine/catalog/membership.hpp"
#include "engine/catalog/named_table.hpp"
#include "engine/catalog/vector_lifecycle.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"
#include "model/wording/replicas.hpp"
#include "model/wording/tables.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {
namespace {

ApiError in_use(const Table& table, std::string_view doing) {
  return wording::table_in_use(doing, table.arn.table.text());
}

void check_deletable(const LockedTable& locked, Instant now) {
  const Status status = status_of(locked.table(), now);
  if (status == Status::Creating) throw in_use(locked.table(), "created");
  check_vector_indexes_allow_deletion(locked.table(), locked.head, now);
  if (status == Status::Updating) throw in_use(locked.table(), "updated");
  check_unprotected(locked.table());
  if (locked.table().is_strongly_replicated()) throw wording::strong_single_deletion();
}

TableDescription delete_sound_table(Context& context, const TableArn& arn) {
  TableDescription description;
  with_named_members(context, arn, [&](Transaction& txn, Members& members) {
    LockedTable& locked = *members.front();
    check_deletable(locked, txn.now());
    if (!locked.table().deleted && !delete_members(txn, members, {&locked})) return false;
    description = commit_and_describe(txn, locked);
    return true;
  });
  if (description.spec.recovery_days && context.on_transfer_due) context.on_transfer_due();
  return description;
}

}  // namespace

TableDescription Catalog::create_table(const TableArn& arn, TableSpec spec) {
  Transaction txn(context_, {layout::catalog_lock}, {layout::name(arn), layout::label_floor()});
  if (holder_of_name(txn, arn)) throw wording::table_exists(arn.table.text());
  Table table{.id = context_.new_table_id(),
              .arn = arn,
              .creating_until = context_.delayed_until(txn.now())};
  // If this were const, the newest GCC would warn falsely that it dangles.
  LockedTable& locked = add_named_table(txn, std::move(table), std::move(spec));
  TableDescription description = commit_and_describe(txn, locked);
  // Caching the new table spares its first write a lookup.
  if (description.status == Status::Active) {
    context_.tables.remember(std::make_shared<Table>(locked.table()));
  }
  return description;
}

TableDescription Catalog::describe_table(const TableArn& arn) {
  const std::optional<FoundTable> found = look_up(context_, arn);
  if (!found) throw table_not_found(arn.table);
  TableDescription description = describe(*found->table, found->head, found->now);
  describe_replicas(context_, *found->table, description);
  return description;
}

TableDescription Catalog::update_table(const TableArn& arn, const Change& change) {
  TableDescription description;
  with_named_members(context_, arn, [&](Transaction& txn, Members& members) {
    LockedTable& locked = *members.front();
    check_takes_changes(locked.table(), txn.now());

    TableSpec spec = locked.table().spec;
    change(spec, txn.now());
    check_vector_indexes_allow(spec, locked.table(), locked.head, txn.now());
    respecify_members(txn, members, std::move(spec));

    description = commit_and_describe(txn, locked);
    if (!locked.head.tasks.empty() && context_.on_backfill_due) context_.on_backfill_due();
    return true;
  });
  return description;
}

void Catalog::set_lag(const TableArn& arn, const LagRequest& request) {
  with_named_members(context_, arn, [&](Transaction& txn, Members& members) {
    LockedTable& locked = *members.front();
    if (locked.table().deleted) {
      // The deletion has released every lag already.
      if (request.delay == Duration(0)) return true;
      throw in_use(locked.table(), "deleted");
    }
    if (request.of == LagRequest::Of::Replicas) {
      change_replica_lag(txn, members, request);
    } else {
      change_lag(txn, locked, request);
    }
    txn.commit();
    return true;
  });
}

TableDescription Catalog::delete_table(const TableArn& arn) {
  try {
    return delete_sound_table(context_, arn);
  } catch (const storage::Damage& damage) {
    const Table tombstone = delete_damaged_table(context_, arn, Protection::Honour);
    log::warning(fmt::format("A damaged table was deleted with its streams: {}", damage.what()));
    return describe(tombstone, Head(), context_.read_timed({}).now);
  }
}

std::vector<TableName> Catalog::list_tables(const Namespace& owner, const TableName& after,
                                            std::size_t limit) {
  std::vector<TableName> names;
  storage::Scan scan = layout::names_in(owner, after, limit);
  for (bool more = true; more && names.size() < limit;) {
    const TimedSnapshot page = context_.read_timed({.scan = scan});
    for (const storage::Row& row : page.rows) {
      if (names.size() < limit && decode<Name>(row.value).is_taken(page.now)) {
        names.push_back(layout::arn_in({scan.space, scan.scope, row.key}).table);
      }
    }
    more = storage::advance(scan, page);
  }
  return names;
}

std::vector<TableArn> Catalog::tables_of(const std::string& account, std::size_t limit) {
  const storage::Scan scan = layout::whole(storage::Space::Names, account, limit);
  const TimedSnapshot page = context_.read_timed({.scan = scan});
  std::vector<TableArn> tables;
  for (const storage::Row& row : page.rows) {
    if (!decode<Name>(row.value).is_taken(page.now)) continue;
    tables.push_back(layout::arn_in({scan.space, scan.scope, row.key}));
  }
  return tables;
}

}  // namespace freshet::engine

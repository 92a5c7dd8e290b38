#include "engine/txn/lookup.hpp"

#include <algorithm>

#include "engine/format/layout.hpp"
#include "model/wording/tables.hpp"

namespace freshet::engine {
namespace {

TablePtr cached_or_current(Context& context, const Namespace& owner, const TableName& name) {
  if (TablePtr cached = context.tables.find(owner, name)) return cached;
  const std::optional<FoundTable> found = look_up(context, {owner, name});
  const Status status = found ? status_of(*found->table, found->now) : Status::Deleting;
  if (status == Status::Creating || status == Status::Deleting) throw wording::resource_not_found();
  context.tables.remember(found->table);
  return found->table;
}

}  // namespace

Status status_of(const Table& table, Instant now) {
  if (table.deleted) return Status::Deleting;
  if (table.is_filling || is_delayed(table.creating_until, now)) return Status::Creating;
  if (table.replication && std::ranges::any_of(table.replication->peers, &Peer::is_filling)) {
    return Status::Updating;
  }
  return is_delayed(table.updating_until, now) ? Status::Updating : Status::Active;
}

std::optional<TableId> look_up_id(Context& context, const TableArn& arn) {
  const TimedSnapshot snapshot = context.read_timed({.keys = {layout::name(arn)}});
  const auto name = decode_if_present<Name>(snapshot.values[0]);
  return name && name->is_taken(snapshot.now) ? std::optional(name->table) : std::nullopt;
}

std::optional<FoundTable> look_up(Context& context, const TableArn& arn) {
  const std::optional<TableId> id = look_up_id(context, arn);
  if (!id) return std::nullopt;

  return naming_damage(arn.table, [&]() -> std::optional<FoundTable> {
    const storage::Read read{.keys = {layout::table(*id), layout::head(*id)}};
    const TimedSnapshot snapshot = context.read_timed(read);
    const std::optional<Bytes>& table = snapshot.values[0];
    const std::optional<Bytes>& head = snapshot.values[1];
    // The table was purged between the two reads, so there was a moment when the name was free.
    if (!table && !head && look_up_id(context, arn) != id) return std::nullopt;
    if (!table || !head) throw damage_at(context.raw, read.keys[table ? 1 : 0], is_missing);

    FoundTable found{.table = std::make_shared<Table>(decode<Table>(*table)),
                     .head = Head::decode(*head),
                     .now = snapshot.now};
    if (found.table->version != found.head.version) {
      throw damage_at(context.raw, read.keys[1], "is of another version than the definition");
    }
    return found;
  });
}

ApiError table_not_found(const TableName& name) { return wording::table_not_found(name.text()); }

TablePtr CachedTables::table(Context& context, const Namespace& owner, const TableName& name,
                             const std::optional<TableId>& id) {
  auto cached = std::ranges::find_if(
      tables_, [&](const TablePtr& table) { return table->arn.table == name; });
  if (cached == tables_.end()) {
    cached = tables_.insert(cached, cached_or_current(context, owner, name));
  }
  if (id && id != (*cached)->id) throw wording::resource_not_found();
  return *cached;
}

bool is_current(Context& context, const Table& cached, const std::optional<Bytes>& head_row) {
  if (head_row && Head::decode_version(*head_row) == cached.version) return true;
  context.tables.forget(cached.arn);
  return false;
}

ApiError too_many_changes() {
  return {ErrorCode::Throttling, "The table kept changing while the request was being served"};
}

}  // namespace freshet::engine

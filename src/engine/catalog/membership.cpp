#include "engine/catalog/membership.hpp"

#include <set>

#include "engine/catalog/catalog.hpp"
#include "engine/catalog/deletion.hpp"
#include "engine/catalog/named_table.hpp"
#include "engine/catalog/redefinition.hpp"
#include "engine/catalog/transfer_lifecycle.hpp"
#include "engine/write/replication.hpp"
#include "model/wording/replicas.hpp"

namespace freshet::engine {

namespace {

constexpr Duration time_kept_as_source = std::chrono::hours(24);

LockedTable& member_in(const Members& members, const std::string& region) {
  for (LockedTable* member : members) {
    if (members.size() > 1 && member->table().arn.owner.region == region) return *member;
  }
  throw wording::not_a_replica(region);
}

// Returns whether that was all. If not, the step has been committed.
bool deliver_in_steps(Transaction& txn, const Members& members, const Members& origins) {
  if (members.size() == 1 || !deliver_changes(txn, members, last_undelivered(txn, origins)))
    return true;
  txn.commit();
  return false;
}

void check_no_recent_source(const Members& members, const Members& leaving, Instant now) {
  for (const LockedTable* member : members) {
    const Table& table = member->table();
    if (!table.replication || now >= table.created_at + time_kept_as_source) continue;
    const auto is_source = [&](const LockedTable* one) {
      return one->id() == table.replication->source;
    };
    if (std::ranges::any_of(leaving, is_source)) throw wording::replica_was_source();
  }
}

bool delete_replicas(Transaction& txn, Members& members, const ReplicaChange& change) {
  const std::optional<Replication>& replication = members.front()->table().replication;
  if (change.deleted_witness && change.deleted_witness != replication->witness) {
    throw wording::not_a_replica(*change.deleted_witness);
  }
  Members leaving;
  for (const std::string& region : std::set(change.deleted.begin(), change.deleted.end())) {
    const Table& table = leaving.emplace_back(&member_in(members, region))->table();
    if (table.spec.deletion_protection)
      throw wording::replica_is_protected(table.arn.table.text(), region);
  }
  return delete_members(txn, members, leaving);
}

bool disassociate(Transaction& txn, Members& members) {
  LockedTable& leaving = member_in(members, members.front()->table().arn.owner.region);
  if (leaving.table().replication->disassociation_protection) {
    throw validation_error(
        "The replica has disassociation protection. Set DisassociationProtectionEnabled to false "
        "first");
  }
  if (!deliver_in_steps(txn, members, members)) return false;
  link_members({std::next(members.begin()), members.end()});
  members.resize(1);
  link_members(members);
  return true;
}

void protect_from_disassociation(LockedTable& locked, bool is_protected) {
  if (!locked.table().replication || locked.table().is_strongly_replicated()) {
    throw validation_error(
        "DisassociationProtectionEnabled is for a replica of a global table with eventual "
        "consistency");
  }
  locked.redefine().replication->disassociation_protection = is_protected;
}

// An ordinary table becomes the first replica.
void make_global(Transaction& txn, LockedTable& source, const ReplicaChange& change) {
  const Consistency consistency =
      change.asks_for_strong ? Consistency::Strong : Consistency::Eventual;
  if (consistency == Consistency::Strong && source.head.usage.items != 0) {
    throw wording::strong_needs_empty_table();
  }
  source.redefine().replication = {.consistency = consistency, .witness = change.created_witness};
  if (consistency == Consistency::Strong || source.table().spec.stream) return;
  TableSpec spec = source.table().spec;
  spec.stream = StreamViewType::NewAndOldImages;
  respecify(txn, source, std::move(spec));
}

LockedTable& add_replica(Transaction& txn, const Table& source, const ReplicaRequest& request) {
  const TableArn arn{{source.arn.owner.account, request.region}, source.arn.table};
  if (holder_of_name(txn, arn)) throw wording::replica_name_taken(arn.table.text());

  Table table{.id = txn.context().new_table_id(), .arn = arn, .is_filling = true};
  table.replication = source.replication;
  table.replication->source = source.id;
  table.replication->disassociation_protection = true;
  table.unfilled = storage::KeyRange::all();

  // Its stream opens once it is full, and so has no record of the copying.
  TableSpec spec = replica_spec(source.spec, request, txn.now());
  spec.stream.reset();
  return add_named_table(txn, std::move(table), std::move(spec));
}

void create_replicas(Transaction& txn, Members& members, const ReplicaChange& change) {
  LockedTable& source = *members.front();
  if (!source.table().replication) make_global(txn, source, change);
  for (const ReplicaRequest& request : change.created) {
    members.push_back(&add_replica(txn, source.table(), request));
  }
  link_members(members);

  const std::optional<Instant> delayed = txn.context().delayed_until(txn.now());
  for (LockedTable* replica : std::span(members).last(change.created.size())) {
    replica->head.deadline(Deadline::Fill) = delayed.value_or(Instant());
    if (!delayed) fill_replica(txn, members, *replica);
  }
}

// Returns false if it has committed a step of delivering, and must be called again.
bool carry_out(Transaction& txn, Members& members, const ReplicaChange& change) {
  LockedTable& own = *members.front();
  const Table& table = own.table();
  check_takes_changes(table, txn.now());
  check_replica_change(
      change, table.spec, table.arn.owner.region,
      table.replication ? std::optional(table.replication->consistency) : std::nullopt);

  // The overrides are checked now, but set last, so that no step of delivering commits them.
  std::vector<std::pair<LockedTable*, TableSpec>> overridden;
  for (const ReplicaRequest& request : change.updated) {
    LockedTable& member = member_in(members, request.region);
    override_settings(overridden.emplace_back(&member, member.table().spec).second, request,
                      txn.now());
  }

  if (!change.deleted.empty() && !delete_replicas(txn, members, change)) return false;
  if (!change.disassociated.empty() && !disassociate(txn, members)) return false;
  for (auto& [member, spec] : overridden) {
    if (!member->table().deleted) respecify(txn, *member, std::move(spec));
  }
  if (!change.created.empty()) create_replicas(txn, members, change);
  if (change.disassociation_protection)
    protect_from_disassociation(own, *change.disassociation_protection);
  return true;
}

}  // namespace

void respecify_members(Transaction& txn, const Members& members, TableSpec spec) {
  const Table& changed = members.front()->table();
  if (changed.replication) check_replicable(spec, changed.replication->consistency);
  for (LockedTable* peer : std::span(members).subspan(1)) {
    TableSpec synced = peer->table().spec;
    sync_settings(synced, changed.spec, spec);
    respecify(txn, *peer, std::move(synced));
  }
  respecify(txn, *members.front(), std::move(spec));
}

bool delete_members(Transaction& txn, Members& members, const Members& leaving) {
  check_no_recent_source(members, leaving, txn.now());
  if (!deliver_in_steps(txn, members, leaving)) return false;
  for (LockedTable* locked : leaving) {
    begin_system_backup(txn, *locked);
    delete_table(txn, *locked, txn.context().delayed_until(txn.now()));
    std::erase(members, locked);
  }
  link_members(members);
  return true;
}

TableDescription Catalog::update_replicas(const TableArn& arn, const ReplicaChange& change) {
  TableDescription description;
  with_named_members(context_, arn, [&](Transaction& txn, Members& members) {
    const LockedTable& own = *members.front();
    if (!carry_out(txn, members, change)) return false;
    description = commit_and_describe(txn, own);
    return true;
  });
  if (context_.on_backfill_due) context_.on_backfill_due();
  return description;
}

}  // namespace freshet::engine

// The methods of Kinesis that create, change, describe and delete streams.

#include "engine/kinesis/kinesis.hpp"

#include "engine/catalog/catalog.hpp"
#include "engine/catalog/damaged_tables.hpp"
#include "engine/catalog/deletion.hpp"
#include "engine/catalog/named_table.hpp"
#include "engine/format/kinesis_rows.hpp"
#include "engine/format/layout.hpp"
#include "engine/kinesis/stream_lookup.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::engine {

namespace {

KinesisStream stream_held_by(const FoundTable& found, const KinesisArn& arn) {
  const Table& table = *found.table;
  return {arn, table.id, status_of(table, found.now), table.created_at, *table.kinesis};
}

// Runs `work` on a stream that is ACTIVE, and commits.
void change_holder(Context& context, const KinesisArn& arn,
                   const std::function<void(Transaction&, LockedTable&)>& work) {
  const TableId id = find_holder(context, arn).table->id;
  Transaction txn(context, {layout::catalog_lock, id.text()}, {layout::table(id)});
  LockedTable* locked = txn.table(id);
  if (locked == nullptr || holder_of_name(txn, locked->table().arn) != id) {
    throw kinesis_stream_not_found(arn);
  }
  if (const Status status = status_of(locked->table(), txn.now()); status != Status::Active) {
    throw wording::kinesis::is_not_active(arn.name, arn.owner.account,
                                          status == Status::Creating ? "CREATING" : "DELETING");
  }
  work(txn, *locked);
  txn.commit();
}

}  // namespace

std::vector<KinesisShard> KinesisStream::shards() const {
  std::vector<KinesisShard> all;
  all.reserve(settings.shards);
  for (ShardNumber shard = 0; shard < settings.shards; ++shard) {
    auto [first, last] = kinesis_rows::hashes_of(shard, settings.shards);
    all.push_back({kinesis_rows::shard_id(shard), std::move(first), std::move(last),
                   kinesis_rows::sequence_number(id, shard, Position::at(created_at))});
  }
  return all;
}

void Kinesis::create(const KinesisArn& arn, KinesisSettings settings) {
  if (settings.shards > KinesisSettings::max_shards) {
    throw wording::kinesis::too_many_shards(KinesisSettings::max_shards, arn.owner.account);
  }
  const TableArn holder = kinesis_rows::holder_of(arn);
  Transaction txn(context_, {layout::catalog_lock}, {layout::name(holder)});
  if (holder_of_name(txn, holder)) throw wording::kinesis::exists(arn.name, arn.owner.account);
  add_kinesis_stream(txn, holder, std::move(settings)).redefine().creating_until =
      context_.delayed_until(txn.now());
  txn.commit();
}

void Kinesis::change(const KinesisArn& arn, const std::function<void(KinesisSettings&)>& edit) {
  change_holder(context_, arn,
                [&](Transaction&, LockedTable& locked) { edit(*locked.redefine().kinesis); });
}

void Kinesis::remove(const KinesisArn& arn) try {
  change_holder(context_, arn, [&](Transaction& txn, LockedTable& locked) {
    delete_table(txn, locked, context_.delayed_until(txn.now()));
  });
} catch (const storage::Damage&) {
  delete_damaged_table(context_, kinesis_rows::holder_of(arn), Protection::Ignore);
}

KinesisStream Kinesis::describe(const KinesisArn& arn) {
  return stream_held_by(find_holder(context_, arn), arn);
}

std::vector<KinesisStream> Kinesis::list(const Namespace& owner, const std::string& after,
                                         std::size_t limit) {
  const TableArn last = kinesis_rows::holder_of({owner, after});
  std::vector<KinesisStream> streams;
  for (const TableName& name : Catalog(context_).list_tables(last.owner, last.table, limit)) {
    if (const std::optional<FoundTable> found = look_up(context_, {last.owner, name})) {
      streams.push_back(stream_held_by(*found, {owner, name.text()}));
    }
  }
  return streams;
}

}  // namespace freshet::engine

#include "engine/txn/transaction.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

// When an empty table falls due for deletion. Every commit recomputes this, so no way of emptying a
// table can forget to set it.
std::optional<Instant> emptiness_deadline(const Table& table, const Head& head) {
  const Duration age = table.settings.delete_on_empty;
  if (age == Duration(0) || table.deleted || table.spec.deletion_protection ||
      head.usage.items != 0 || head.records != 0) {
    return std::nullopt;
  }
  return std::max(head.last_write + age, table.creating_until.value_or(head.last_write));
}

bool raises_counter(const storage::Mutation& mutation) {
  return mutation.row.space == storage::Space::Counters;
}

}  // namespace

LockedTable::LockedTable(TablePtr table, std::optional<Head> stored)
    : head(stored.value_or(Head{})), table_(std::move(table)), stored_(std::move(stored)) {}

Table& LockedTable::redefine() {
  if (!redefined_) {
    table_ = redefined_ = std::make_shared<Table>(*table_);
    redefined_->version = ++head.version;
  }
  return *redefined_;
}

Transaction::Transaction(Context& context, std::vector<std::string> locks,
                         std::vector<storage::RowKey> wanted)
    : context_(context), locks_(std::move(locks)) {
  sort_unique(locks_);
  for (const std::string& lock : locks_) wanted.push_back(layout::head(TableId(lock)));
  storage::Read read = with_clock({.keys = std::move(wanted)});

  storage::Begun begun = context.store.begin(locks_, read);
  transaction_ = std::move(begun.transaction);
  TimedSnapshot snapshot = timed(std::move(begun.snapshot));
  now_ = snapshot.now;
  real_now_ = snapshot.clock;
  keep(read.keys, snapshot);
}

void Transaction::keep(std::vector<storage::RowKey>& keys, storage::Snapshot& snapshot) {
  for (std::size_t i = 0; i < snapshot.values.size(); ++i) {
    cells_.try_emplace(std::move(keys[i]), Cell{std::move(snapshot.values[i])});
  }
}

LockedTable& Transaction::hold(TablePtr table, std::optional<Head> head) {
  LockedTable locked(std::move(table), std::move(head));
  const TableId id = locked.id();
  return tables_.try_emplace(id, std::move(locked)).first->second;
}

LockedTable* Transaction::table(const TableId& id) {
  if (const auto held = tables_.find(id); held != tables_.end()) return &held->second;
  FRESHET_INVARIANT(std::ranges::binary_search(locks_, id.text()));
  const std::optional<Bytes>& head = get(layout::head(id));
  if (!head) return nullptr;
  return &hold(std::make_shared<Table>(decode<Table>(get(layout::table(id)).value())),
               Head::decode(*head));
}

LockedTable* Transaction::live_table(const TableId& id) {
  LockedTable* locked = table(id);
  return locked != nullptr && !locked->table().deleted ? locked : nullptr;
}

LockedTable* Transaction::confirm(const TablePtr& cached) {
  const auto held = tables_.find(cached->id);
  if (held != tables_.end() && held->second.head.version == cached->version) return &held->second;
  FRESHET_INVARIANT(std::ranges::binary_search(locks_, cached->id.text()));
  const std::optional<Bytes>& head = get(layout::head(cached->id));
  return is_current(context_, *cached, head) ? &hold(cached, Head::decode(*head)) : nullptr;
}

LockedTable& Transaction::add_table(Table table) {
  LockedTable& added = hold(std::make_shared<Table>(std::move(table)), std::nullopt);
  added.redefine();
  return added;
}

void Transaction::prefetch(std::vector<storage::RowKey> keys) {
  if (keys.empty()) return;
  storage::Read request{.keys = std::move(keys)};
  storage::Snapshot snapshot = read(request);
  keep(request.keys, snapshot);
}

const std::optional<Bytes>& Transaction::get(const storage::RowKey& row) {
  if (const auto cell = cells_.find(row); cell != cells_.end()) return cell->second.value;
  prefetch({row});
  return cells_.at(row).value;
}

void Transaction::put(storage::RowKey row, Bytes value) {
  FRESHET_INVARIANT(row.key.size() <= storage::max_key_bytes);
  staged_bytes_ += value.size();
  cells_[std::move(row)] = {std::move(value), true};
}

void Transaction::erase(storage::RowKey row) { cells_[std::move(row)] = {std::nullopt, true}; }

void Transaction::append_record(storage::RowKey row, Bytes value) {
  staged_bytes_ += value.size();
  records_.push_back({std::move(row), std::move(value)});
}

void Transaction::stage(LockedTable& locked) {
  const TableId& id = locked.id();
  Head& head = locked.head;
  head.deadline(Deadline::Emptiness) = emptiness_deadline(locked.table(), head);
  if (locked.forgotten_) head.deadlines = {};

  for (std::size_t job = 0; job < deadline_count; ++job) {
    const std::optional<Instant> before =
        locked.stored_ ? locked.stored_->deadlines.at(job) : std::nullopt;
    const std::optional<Instant> after = head.deadlines.at(job);
    if (before == after) continue;
    if (before) erase(layout::deadline(static_cast<Deadline>(job), *before, id));
    if (after) put(layout::deadline(static_cast<Deadline>(job), *after, id), "");
  }

  if (locked.forgotten_) {
    erase(layout::head(id));
    erase(layout::table(id));
    return;
  }
  if (head != locked.stored_) put(layout::head(id), head.encode());
  if (locked.redefined_) put(layout::table(id), encode(locked.table()));
}

void Transaction::publish(LockedTable& locked) {
  const Table& table = locked.table();
  if (locked.redefined_) context_.tables.forget(table.arn);
  context_.hot_tier.drop_older(table.id, table.version);
  if (!locked.arrivals.empty()) {
    context_.hot_tier.add(table.id, table.version, table.settings.hot_tier_bytes,
                          std::move(locked.arrivals));
  }
}

void Transaction::commit() {
  bool opens_shard = false;
  for (auto& [id, locked] : tables_) {
    stage(locked);
    opens_shard |= locked.head.last_shard != (locked.stored_ ? locked.stored_->last_shard : 0);
  }

  const std::size_t record_count = records_.size();
  storage::Batch batch = std::move(records_);
  batch.reserve(batch.size() + cells_.size());
  while (!cells_.empty()) {
    auto cell = cells_.extract(cells_.begin());
    if (cell.mapped().changed)
      batch.push_back({std::move(cell.key()), std::move(cell.mapped().value)});
  }
  // A batch that issues identifiers is always synced. If a power cut lost it, they would be issued
  // again.
  const bool must_sync = opens_shard || std::ranges::any_of(batch, raises_counter);
  const storage::Sync sync = must_sync ? storage::Sync::Full : storage::Sync::Normal;
  if (!batch.empty()) transaction_->commit(batch, sync);
  transaction_.reset();

  for (auto& [id, locked] : tables_) publish(locked);
  if (record_count != 0) context_.observer.records_written(record_count);
}

}  // namespace freshet::engine

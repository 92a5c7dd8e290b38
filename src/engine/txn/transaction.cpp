#include "engine/txn/transaction.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "engine/format/identifiers.hpp"
#include "engine/format/layout.hpp"
#include "engine/txn/companions.hpp"
#include "engine/txn/lookup.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_prefetched_bytes = std::size_t{16} << 20;
constexpr std::chrono::milliseconds time_allowed(500);

storage::Read bounded_read(std::vector<storage::RowKey> keys) {
  const std::size_t share = max_prefetched_bytes / std::max<std::size_t>(keys.size(), 1);
  return {.keys = std::move(keys), .max_value_bytes = std::max<std::size_t>(share, 1024)};
}

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

// When an empty table falls due for deletion. Every commit recomputes this, so no way of emptying a
// table can forget to set it.
std::optional<Instant> emptiness_deadline(const Table& table, const Head& head) {
  const Duration age = table.settings.delete_on_empty;
  if (age == Duration(0) || table.deleted || table.unnamed || table.spec.deletion_protection ||
      table.replication || head.usage.items != 0 || head.records != 0) {
    return std::nullopt;
  }
  return std::max(head.last_write + age, table.creating_until.value_or(head.last_write));
}

// A deleted table's tasks are the purge's, and not the backfill's.
std::optional<Instant> backfill_deadline(const Table& table, const Head& head) {
  if (table.deleted || head.tasks.empty()) return std::nullopt;
  return std::ranges::min_element(head.tasks, {}, &Task::start)->start;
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
    redefined_->version = head.version = random_version();
  }
  return *redefined_;
}

Transaction::Draft::Draft(Transaction& txn, std::span<const TablePtr> tables)
    : txn_(txn), records_before_(txn.records_.size()) {
  FRESHET_INVARIANT(txn.draft_ == nullptr);
  const auto save = [&](LockedTable& locked) {
    saved_.push_back({&locked, locked.head, locked.arrivals.size()});
  };
  for (const TablePtr& table : tables) {
    save(txn.tables_.at(table->id));
    for (const TableId& id : written_with(*table)) {
      if (LockedTable* companion = txn.table(id)) save(*companion);
    }
  }
  txn.draft_ = this;
}

Transaction::Draft::~Draft() {
  if (txn_.draft_ != this) return;
  txn_.draft_ = nullptr;
  while (txn_.records_.size() > records_before_) txn_.records_.pop_back();
  for (auto& [locked, head, arrivals] : saved_) {
    locked->head = std::move(head);
    while (locked->arrivals.size() > arrivals) locked->arrivals.pop_back();
  }
}

void Transaction::Draft::join() {
  txn_.draft_ = nullptr;
  for (storage::Mutation& mutation : changes_) txn_.change(std::move(mutation));
}

storage::Snapshot Transaction::Stored::read(const storage::Read& read) try {
  return open().read(read);
} catch (...) {
  transaction.reset();
  throw;
}

storage::Transaction& Transaction::Stored::open() const {
  if (!transaction) throw storage::Error("the transaction has ended");
  return *transaction;
}

Transaction::Transaction(Context& context, std::vector<std::string> locks,
                         std::vector<storage::RowKey> wanted)
    : context_(context), locks_(std::move(locks)) {
  sort_unique(locks_);
  for (const std::string& lock : locks_) wanted.push_back(layout::head(TableId(lock)));
  storage::Read read = with_clock(bounded_read(std::move(wanted)));

  storage::Begun begun = context.store.begin(locks_, read);
  stored_.transaction = std::move(begun.transaction);
  has_room_ = begun.has_room;
  locked_at_ = context.steady_now();
  TimedSnapshot snapshot = timed(std::move(begun.snapshot));
  now_ = snapshot.now;
  real_now_ = snapshot.clock;
  keep(read, snapshot);

  // Without its row, a lock would exclude nobody.
  for (const std::string& lock : locks_) {
    if (layout::is_shared_lock(lock)) require(layout::head(TableId(lock)));
  }
}

bool Transaction::is_full(std::size_t max_bytes) const {
  return bytes_handled_ >= max_bytes || context_.steady_now() - locked_at_ >= time_allowed;
}

void Transaction::require_room() const {
  if (has_room_) return;
  throw storage::Error(
      "out of memory: the database in memory cannot grow; delete some data, or use a file");
}

void Transaction::keep(storage::Read& read, storage::Snapshot& snapshot) {
  for (std::size_t i = 0; i < snapshot.values.size(); ++i) {
    std::optional<Bytes>& value = snapshot.values[i];
    const bool may_be_cut = value && value->size() == read.max_value_bytes;
    if (may_be_cut) continue;
    const bool damaged = value && !strip_checksum(read.keys[i], *value);
    cells_.try_emplace(std::move(read.keys[i]),
                       Cell{.value = std::move(value), .damaged = damaged});
  }
}

LockedTable& Transaction::hold(TablePtr table, std::optional<Head> head) {
  LockedTable locked(std::move(table), std::move(head));
  const TableId id = locked.id();
  return tables_.try_emplace(id, std::move(locked)).first->second;
}

bool Transaction::has_locked(std::span<const TableId> ids) const {
  return std::ranges::all_of(
      ids, [&](const TableId& id) { return std::ranges::binary_search(locks_, id.text()); });
}

LockedTable* Transaction::table(const TableId& id) {
  if (const auto held = tables_.find(id); held != tables_.end()) return &held->second;
  FRESHET_INVARIANT(std::ranges::binary_search(locks_, id.text()));
  if (!get(layout::head(id)) && !get(layout::table(id))) return nullptr;
  return &hold(std::make_shared<Table>(decode<Table>(require(layout::table(id)))),
               Head::decode(require(layout::head(id))));
}

LockedTable* Transaction::live_table(const TableId& id) {
  LockedTable* locked = table(id);
  return locked != nullptr && !locked->table().deleted && !locked->table().unnamed ? locked
                                                                                   : nullptr;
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
  storage::Read read = bounded_read(std::move(keys));
  storage::Snapshot snapshot = stored_.read(read);
  keep(read, snapshot);
}

const std::optional<Bytes>& Transaction::get(const storage::RowKey& row) {
  auto cell = cells_.find(row);
  if (cell == cells_.end()) {
    storage::Read read{.keys = {row}};
    storage::Snapshot snapshot = stored_.read(read);
    if (snapshot.values[0]) bytes_handled_ += snapshot.values[0]->size();
    keep(read, snapshot);
    cell = cells_.find(row);
  }
  if (cell->second.damaged) throw damage_at(raw_, row);
  return cell->second.value;
}

const Bytes& Transaction::require(const storage::RowKey& row) {
  const std::optional<Bytes>& value = get(row);
  if (!value) throw damage_at(raw_, row, is_missing);
  return *value;
}

void Transaction::put(storage::RowKey row, Bytes value) {
  FRESHET_INVARIANT(row.key.size() <= storage::max_key_bytes);
  bytes_handled_ += value.size();
  change({std::move(row), std::move(value)});
}

void Transaction::erase(storage::RowKey row) { change({std::move(row), std::nullopt}); }

void Transaction::change(storage::Mutation mutation) {
  if (draft_ != nullptr) {
    draft_->changes_.push_back(std::move(mutation));
  } else {
    cells_[std::move(mutation.row)] = {.value = std::move(mutation.value), .changed = true};
  }
}

void Transaction::append_record(storage::RowKey row, Bytes value) {
  bytes_handled_ += value.size();
  records_.push_back({std::move(row), std::move(value)});
}

void Transaction::stage(LockedTable& locked) {
  const TableId& id = locked.id();
  Head& head = locked.head;
  head.deadline(Deadline::Emptiness) = emptiness_deadline(locked.table(), head);
  head.deadline(Deadline::Backfill) = backfill_deadline(locked.table(), head);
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
  if (locked.redefined_) {
    context_.tables.forget(table.arn);
    context_.vectors.drop_unless(table.id, table.version);
  }
  if (locked.head.deadline(Deadline::Delivery) && context_.on_delivery_due)
    context_.on_delivery_due();
  context_.hot_tier.drop_unless(table.id, table.version);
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
    if (cell.mapped().changed) {
      batch.push_back({std::move(cell.key()), std::move(cell.mapped().value)});
    }
  }
  for (auto& [row, value] : batch) {
    if (value) append_checksum(row, *value);
  }

  // A batch that issues identifiers is always synced. If a power cut lost it, they would be issued
  // again.
  const bool must_sync = opens_shard || std::ranges::any_of(batch, raises_counter);
  const storage::Sync sync = must_sync ? storage::Sync::Full : storage::Sync::Normal;
  storage::Transaction& transaction = stored_.open();
  if (!batch.empty()) transaction.commit(batch, sync);
  stored_.transaction.reset();

  for (auto& [id, locked] : tables_) publish(locked);
  if (record_count != 0) context_.observer.records_written(record_count);
}

}  // namespace freshet::engine

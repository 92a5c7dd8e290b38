#include "engine/read/reader.hpp"

#include <algorithm>
#include <set>

#include "engine/format/item_keys.hpp"
#include "engine/format/item_row.hpp"
#include "engine/read/lagging.hpp"
#include "engine/read/page_reading.hpp"
#include "engine/read/table_reads.hpp"
#include "engine/txn/history.hpp"
#include "expression/sieve.hpp"
#include "model/cancellation.hpp"
#include "model/wording/replicas.hpp"

namespace freshet::engine {
namespace {

using Kind = GetRequest::Kind;

constexpr std::size_t max_batch_bytes = std::size_t{16} << 20;

// What one read found.
struct Fetched {
  TablePtr table;
  std::optional<Bytes> value;
};

std::vector<Fetched> fetch(const GetRequest& request, TableReads& reads) {
  std::vector<Fetched> fetched;
  fetched.reserve(request.reads.size());
  std::vector<storage::RowKey> rows;
  rows.reserve(request.reads.size() + 1);
  const bool transaction = request.kind == Kind::Transaction;
  for_each_part<SchemaMismatch>(request.reads.size(), transaction, [&](std::size_t i) {
    const ItemRead& read = request.reads[i];
    const TablePtr table = reads.table(read.table, read.table_id);
    if (transaction && table->is_strongly_replicated()) throw wording::strong_transaction();
    rows.push_back(
        {storage::Space::Items, table->id.text(), row_key_of_key(table->spec.key, read.key)});
    fetched.push_back({table});
    if (!read.projection) return;
    for (const auto& path : read.projection->paths) check_not_within_key(table->spec, path);
  });
  if (rows.size() > 1 && std::set(rows.begin(), rows.end()).size() != rows.size()) {
    throw repeated_item(transaction);
  }
  std::vector<std::optional<Bytes>> values = reads.read({.keys = std::move(rows)}).values;
  for (std::size_t i = 0; i < values.size(); ++i) fetched[i].value = std::move(values[i]);
  return fetched;
}

// `bytes` is zero if there was no item.
Touch touch_of(const ItemRead& read, const TablePtr& table, std::size_t bytes, double units) {
  Touch touch{.table = read.table,
              .spec = {table, &table->spec},
              .partition = *read.key.find(table->spec.key.attributes.front().name),
              .read_units = units};
  touch.items_read = touch.items_returned = bytes == 0 ? 0 : 1;
  if (bytes >= Touch::large_item_bytes) touch.large_item.emplace(Touch::LargeItem{read.key, bytes});
  return touch;
}

// Turns the rows of one request into its outcomes, as far as lag and throttling allow.
class Outcomes {
 public:
  Outcomes(Context& context, const GetRequest& request, std::vector<Fetched> fetched, ReadMode mode)
      : context_(context),
        mode_(mode),
        request_(request),
        fetched_(std::move(fetched)),
        outcomes_(fetched_.size(), {.is_unprocessed = true}) {}

  std::vector<ReadOutcome> all_or_none() && {
    const bool is_transaction = request_.kind == Kind::Transaction;
    if (is_transaction) context_.mishaps.risk_conflict(request_.owner.account, fetched_.size());
    for_each_part<Throttled>(fetched_.size(), is_transaction, [&](std::size_t i) {
      if (const std::optional<Throttled> refusal = refusal_of(i)) throw Throttled(*refusal);
    });
    for (std::size_t i = 0; i < fetched_.size(); ++i) {
      process(i);
      if (is_transaction) check_transaction_size(total_bytes_);
    }
    return std::move(outcomes_);
  }

  // A batch fails only if none of its reads is let in.
  std::vector<ReadOutcome> as_many_as_admitted() && {
    const auto unlucky =
        context_.mishaps.unprocessed_entries(request_.owner.account, fetched_.size());
    std::optional<Throttled> refusal;
    for (std::size_t i = 0; i < fetched_.size() && total_bytes_ <= max_batch_bytes; ++i) {
      if (request_.reads[i].is_left_out || std::ranges::count(unlucky, i) != 0) {
        refusal = out_of_provisioned_units({*fetched_[i].table, Load::Kind::Read});
      } else if (refusal = refusal_of(i); !refusal) {
        process(i);
      }
    }
    if (std::ranges::all_of(outcomes_, &ReadOutcome::is_unprocessed)) throw Throttled(*refusal);
    return std::move(outcomes_);
  }

 private:
  storage::RowKey row_of(std::size_t i) const {
    const Table& table = *fetched_[i].table;
    return {storage::Space::Items, table.id.text(),
            row_key_of_key(table.spec.key, request_.reads[i].key)};
  }

  // Nullopt if the table does not enforce its capacity.
  std::optional<Load> load_of(std::size_t i) {
    const Table& table = *fetched_[i].table;
    if (mode_.is_observer || !table.enforces_capacity(context_.options)) return std::nullopt;
    if (!now_) now_ = context_.read_timed({}).now;
    return Load{table, Load::Kind::Read, nullptr, partition_hash(row_of(i).key)};
  }

  std::optional<Throttled> refusal_of(std::size_t i) {
    const std::optional<Load> load = load_of(i);
    if (!load) return std::nullopt;
    return context_.throttle.refusal(*load, *now_);
  }

  // Leaves the read unprocessed if its item would take the answer past a batch's limit.
  void process(std::size_t i) {
    const ItemRead& read = request_.reads[i];
    auto& [table, value] = fetched_[i];
    if (!read.consistent) {
      if (const std::optional<Position> as_of =
              lagging_position(context_, *table, nullptr, mode_)) {
        Past(context_.raw, table->id, *as_of).rewind(row_of(i), value);
      }
    }
    std::optional<StoredItem> item;
    if (value) item = item_in(*std::move(value));
    const std::size_t bytes = item ? item->size_bytes() : 0;
    total_bytes_ += bytes;
    if (total_bytes_ > max_batch_bytes) return;

    const double units = request_.kind == Kind::Transaction ? 2 * read_units(bytes, true)
                                                            : read_units(bytes, read.consistent);
    if (const std::optional<Load> load = load_of(i)) context_.throttle.charge(*load, units, *now_);
    if (mode_.touches != nullptr) mode_.touches->push_back(touch_of(read, table, bytes, units));
    if (item && read.projection) item = expression::Sieve(*read.projection).project(*item);
    outcomes_[i] = {std::move(item), units};
  }

  Context& context_;
  ReadMode mode_;
  const GetRequest& request_;
  std::vector<Fetched> fetched_;
  std::vector<ReadOutcome> outcomes_;
  std::size_t total_bytes_ = 0;
  std::optional<Instant> now_;
};

}  // namespace

std::vector<ReadOutcome> Reader::get(const GetRequest& request) {
  const auto attempt = [&](TableReads& reads) { return fetch(request, reads); };
  Outcomes outcomes(context_, request, TableReads::run(context_, request.owner, attempt), mode_);
  if (request.kind == Kind::Batch) return std::move(outcomes).as_many_as_admitted();
  return std::move(outcomes).all_or_none();
}

Page Reader::page(const PageRequest& request) {
  return TableReads::run(context_, request.owner,
                         [&](TableReads& reads) { return read_page(reads, request, mode_); });
}

CurrentTable Reader::current(const Namespace& owner, const TableName& name) {
  const TablePtr table = TableReads::run(context_, owner, [&](TableReads& reads) {
    TablePtr cached = reads.table(name);
    reads.read({});
    return cached;
  });
  return {table->id, {table, &table->spec}};
}

}  // namespace freshet::engine

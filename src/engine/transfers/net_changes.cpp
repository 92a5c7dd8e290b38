#include "engine/transfers/net_changes.hpp"

#include "engine/format/history_rows.hpp"
#include "engine/format/item_row.hpp"
#include "engine/txn/history.hpp"

namespace freshet::engine {
namespace {

// Each has two images, of up to 4 MB as JSON.
constexpr std::size_t changes_per_read = 16;
constexpr std::size_t past_values_per_read = 8192;

// Finds the items' keys, their old images and the times of their last changes.
std::vector<NetChange> find_changed(const RawReader& reader, TransferSource& source,
                                    std::vector<storage::RowKey>& rows) {
  const storage::Scan items{storage::Space::Items, source.table.text(), *source.remaining, 0};
  storage::Scan past_values = history_rows::past_values_of(items);
  past_values.max_rows = 4 * changes_per_read;
  source.remaining.reset();

  std::vector<NetChange> changes;
  std::size_t seen = 0;
  Bytes last_key;
  const CheckedReader checked{reader};
  storage::scan_while(checked, past_values, [&](const storage::Row& row) {
    const auto [key, change] = history_rows::PastValueKey::decode(row.key);
    if (!items.range.contains(key)) return true;
    if (key != last_key && (changes.size() == changes_per_read || seen >= past_values_per_read)) {
      source.remaining = storage::KeyRange{Bytes(key), items.range.to};
      return false;
    }
    last_key = key;
    ++seen;
    if (change <= *source.changes_after || change > source.as_of) return true;
    if (rows.empty() || rows.back().key != key) {
      rows.push_back({items.space, items.scope, last_key});
      NetChange& first = changes.emplace_back();
      if (!row.value.empty()) first.before = item_in(row.value);
    }
    changes.back().last_change = change;
    return true;
  });
  return changes;
}

}  // namespace

std::vector<NetChange> read_net_changes(const RawReader& reader, TransferSource& source) {
  storage::Read read;
  std::vector<NetChange> changes = find_changed(reader, source, read.keys);
  if (changes.empty()) return changes;

  storage::Snapshot present = read_checked(reader, read);
  const Past past(reader, source.table, source.as_of);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    std::optional<Bytes>& value = present.values[i];
    if (!value || last_change_in(*value) != changes[i].last_change)
      past.rewind(read.keys[i], value);
    if (value) changes[i].after = item_in(*std::move(value));
  }
  std::erase_if(changes, [](const NetChange& change) { return !change.before && !change.after; });
  return changes;
}

}  // namespace freshet::engine

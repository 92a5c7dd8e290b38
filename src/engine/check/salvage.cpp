#include "engine/check/salvage.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "engine/format/damage.hpp"
#include "engine/format/item_keys.hpp"
#include "engine/format/item_row.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

// Where to look for keys between two that are known. They may differ from those in the first byte
// or only far along, so this gives every next byte after each prefix of the two.
std::vector<Bytes> branches_within(const storage::KeyRange& range) {
  constexpr std::size_t most_lengths = 64;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(range.from, range.to).in1 -
                                               range.from.begin());
  std::vector<Bytes> branches;
  for (std::size_t length = shared; length < shared + most_lengths; ++length) {
    for (const Bytes& end : {range.from, range.to}) {
      for (int byte = 0; byte < 256 && length <= end.size(); ++byte) {
        branches.push_back(end.substr(0, length) + static_cast<char>(byte));
      }
    }
  }
  return branches;
}

// Sort keys tend to share an alphabet, such as the digits. A zero is always included.
std::set<char> bytes_of_sort_keys(const storage::KeyRange& range) {
  std::set<char> bytes{'\0'};
  for (const Bytes& end : {range.from, range.to}) {
    for (std::size_t i = partition_hash_bytes; i < end.size(); ++i) bytes.insert(end[i]);
  }
  return bytes;
}

class Salvage {
 public:
  Salvage(storage::View& view, const std::function<void(const StoredItem&)>& take)
      : view_(view), take_(take) {}

  Unsalvaged run(storage::Scan scan) {
    if (take_rows(scan)) return lost_;

    lost_.met_damaged_pages = true;
    // A read fails whole, so only reads of one row get right up to a damaged page.
    scan.max_rows = 1;
    for (std::vector unread{scan.range}; !unread.empty();) {
      scan.range = std::move(unread.back());
      unread.pop_back();
      scan.backward = true;
      if (take_rows(scan)) continue;
      scan.backward = false;
      if (take_rows(scan)) continue;

      // Both ends are damaged, but sound pages may lie between them.
      if (const std::optional<Bytes> key = find_readable_key(scan)) {
        unread.push_back({scan.range.from, *key});
        unread.push_back({*key, scan.range.to});
      }
    }
    return lost_;
  }

 private:
  std::optional<storage::Snapshot> try_read(const storage::Scan& scan) {
    try {
      return view_.read({.scan = scan});
    } catch (const storage::Damage&) {
      return std::nullopt;
    }
  }

  // Narrows the scan past the rows that it takes. Returns false if a damaged page stopped it.
  bool take_rows(storage::Scan& scan) {
    while (std::optional<storage::Snapshot> page = try_read(scan)) {
      for (storage::Row& row : page->rows) {
        if (strip_checksum(scan.space, scan.scope, row.key, row.value)) {
          take_(item_in(std::move(row.value)));
        } else {
          ++lost_.damaged_items;
        }
      }
      if (!storage::advance(scan, *page)) return true;
    }
    return false;
  }

  std::optional<Bytes> find_readable_key(storage::Scan probe) {
    const storage::KeyRange range = probe.range;
    const std::set<char> likely_bytes = bytes_of_sort_keys(range);
    for (const Bytes& branch : branches_within(range)) {
      for (const char next : likely_bytes) {
        probe.range.from = branch + next;
        if (!range.contains(probe.range.from)) continue;
        const std::optional<storage::Snapshot> page = try_read(probe);
        if (page && !page->rows.empty()) return page->rows.front().key;
      }
    }
    return std::nullopt;
  }

  storage::View& view_;
  const std::function<void(const StoredItem&)>& take_;
  Unsalvaged lost_;
};

}  // namespace

Unsalvaged salvage_items(storage::View& view, const TableId& table,
                         const std::function<void(const StoredItem&)>& take) {
  const storage::Scan items = layout::whole(storage::Space::Items, table.text(), 1024);
  std::size_t taken = 0;
  const std::function count_and_take = [&](const StoredItem& item) {
    ++taken;
    take(item);
  };
  const Unsalvaged lost = Salvage(view, count_and_take).run(items);
  if (taken + lost.damaged_items != 0 || lost.met_damaged_pages) return lost;

  const storage::Snapshot own = view.read({.keys = {layout::table(table), layout::head(table)}});
  if (own.values[0] || own.values[1]) return lost;
  throw storage::Error(
      fmt::format("no table has the id {}; freshet check and DescribeTable give it", table.text()));
}

}  // namespace freshet::engine

#include "engine/check/salvage.hpp"

#include <limits>

#include <fmt/format.h>

#include "base/packing.hpp"
#include "engine/format/damage.hpp"
#include "engine/format/item_row.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

class Salvage {
 public:
  Salvage(storage::View& view, const std::function<void(const StoredItem&)>& take)
      : view_(view), take_(take) {}

  Unsalvaged run(storage::Scan rest) {
    if (take_rows(rest)) return lost_;

    // A read fails whole, so only reads of one row get right up to a damaged page.
    rest.max_rows = 1;
    while (!take_rows(rest)) {
      ++lost_.gaps;
      storage::Scan gap = rest;
      const bool has_more = skip_damage(rest);
      gap.backward = true;
      if (has_more) gap.range.to = rest.range.from;
      take_rows(gap);
      if (!has_more) break;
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

  // Moves the scan's start on, in steps that double, until it can be read. An item's key begins
  // with a hash, so that is the number to step through. Returns false if none can be.
  bool skip_damage(storage::Scan& scan) {
    const Bytes padded = scan.range.from + Bytes(sizeof(std::uint32_t), '\0');
    const std::uint64_t hash = Unpacker(padded).take<std::uint32_t>();
    for (std::uint64_t step = 1; hash + step <= std::numeric_limits<std::uint32_t>::max();
         step *= 2) {
      scan.range.from.clear();
      pack(scan.range.from, static_cast<std::uint32_t>(hash + step));
      if (try_read(scan)) return true;
    }
    return false;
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
  if (taken + lost.damaged_items + lost.gaps != 0) return lost;

  const storage::Snapshot own = view.read({.keys = {layout::table(table), layout::head(table)}});
  if (own.values[0] || own.values[1]) return lost;
  throw storage::Error(
      fmt::format("no table has the id {}; freshet check and DescribeTable give it", table.text()));
}

}  // namespace freshet::engine

#pragma once

#include <utility>

#include "storage/store.hpp"

namespace freshet::storage {

// Moves `scan` past `page`, which it has just returned. Returns false if that was the last page.
inline bool advance(Scan& scan, const Snapshot& page) {
  if (!page.cut_short) return false;
  if (scan.backward) {
    scan.range.to = page.rows.back().key;
  } else {
    scan.range.from = key_after(page.rows.back().key);
  }
  return true;
}

// Calls `visit(row)` for each row in the scan's range, until it returns false. `source` is a Store
// or a transaction. Each page is a separate read, so unless the rows are locked, a later page may
// show later commits.
template <class Source, class Visit>
void scan_while(Source& source, Scan scan, const Visit& visit) {
  for (bool more = true; more;) {
    const Snapshot page = source.read({.scan = scan});
    for (const Row& row : page.rows) {
      if (!visit(row)) return;
    }
    more = advance(scan, page);
  }
}

// Like scan_while, for a `visit` that returns nothing and never stops early.
template <class Source, class Visit>
void scan_all(Source& source, Scan scan, const Visit& visit) {
  scan_while(source, std::move(scan), [&](const Row& row) {
    visit(row);
    return true;
  });
}

}  // namespace freshet::storage

#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "engine/txn/transaction.hpp"

namespace freshet::engine {

// A source or a target was deleted between two steps of a copy, or a pin lapsed.
struct CopyInterrupted : std::exception {};

// Fills new, unnamed tables with the items that others held at one moment, in bounded steps. Each
// step runs in a transaction that has locked tables().
//
// Between steps, pins keep the sources' past. They and the targets are held on a lease, so if the
// server dies, the jobs clear both away.
class Copier {
 public:
  // Starts a copy of the source as it stands, and returns the target. Items go through the usual
  // staging, so the target gets the indexes and the expiry of `spec`, which must have no stream.
  LockedTable& add(Transaction& txn, const LockedTable& source, const TableArn& arn,
                   TableSpec spec);

  // The sources that are still needed, and every target.
  std::vector<TableId> tables() const;

  // Copies until the transaction is full, and returns whether all is done. If so, the caller must
  // give the targets an owner in this transaction. Throws CopyInterrupted.
  bool step(Transaction& txn);
  // Takes the place of a first step in which a source has staged changes, which no scan would see.
  void pause(Transaction& txn);

 private:
  struct Copy {
    TableId source;
    TableId target;
    Position as_of;
    // Absent once every item has been copied.
    std::optional<storage::KeyRange> remaining = storage::KeyRange::all();
    std::optional<Pin> pin;
  };

  static void copy_page(Transaction& txn, Copy& copy);
  static void unpin(Transaction& txn, Copy& copy);

  std::vector<Copy> copies_;
};

}  // namespace freshet::engine

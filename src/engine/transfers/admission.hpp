#pragma once

#include <optional>
#include <string>

#include "engine/txn/transfer_rows.hpp"

// What the calls that start a transfer have in common.
namespace freshet::engine {

// Throws the error that AWS has for a missing transfer of that kind.
TransferRow require_transfer(const RawReader& source, const TransferArn& arn);

// Throws if the namespace has as many of that kind under way as it may.
void check_room_for_transfer(Transaction& txn, const Namespace& owner, TransferKind kind);

// Stores the row, commits, and wakes the job.
Transfer commit_start(Transaction& txn, const TransferRow& row);

// The times that a table can be read as of.
class RecoveryWindow {
 public:
  // Throws AWS's error if recovery is off.
  RecoveryWindow(const LockedTable& locked, Instant now);

  // Its start counts from the whole second, since most clients send no fraction.
  bool contains(Instant time) const;
  // The last change before the time, or the very last if there is no time.
  Position position_before(std::optional<Instant> time) const;

  const Instant earliest;
  const Instant latest;

 private:
  Position first_;
  Position last_;
};

// As AWS's messages quote a time: 2026-10-06T23:16:32Z.
std::string quoted_time(Instant time);

}  // namespace freshet::engine

#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/txn/transfer_rows.hpp"
#include "s3/bucket.hpp"

namespace freshet::engine {

// Ends a transfer as FAILED. Nothing that the step has staged is stored.
struct TransferFailed : std::runtime_error {
  TransferFailed(std::string code, const std::string& message)
      : runtime_error(message), code(std::move(code)) {}

  std::string code;
};

// One step of a transfer. Its reading and its files are done with no lock held. It then commits
// only if nobody else has changed the transfer's row meanwhile, so any server may take any step.
class Step {
 public:
  using Stage = std::function<void(Transaction&)>;

  // `stored` is the transfer's row, as read at `now`.
  Step(Context& context, Bytes stored, Instant now);

  template <class Work>
  Work& work() {
    return std::get<Work>(row.transfer.work);
  }

  // Locks the catalog and the tables, runs `stage`, and stores `row` with what that has staged.
  // Returns false, having done none of this, if another step came first.
  bool commit(const std::vector<TableId>& tables = {}, const Stage& stage = {});

  // These two are for `stage`, and need the locks of tables_held_by(row). A table that the transfer
  // has been filling becomes ACTIVE at its end.
  void end(Transaction& txn, Ending ending);
  void discard(Transaction& txn);

  // The table, unless it has been deleted. Then this throws TransferFailed.
  LockedTable& table_to_write(Transaction& txn, const TableId& id) const;

  // Reads the source's next items, as they stood, and moves `row` past them.
  std::vector<storage::Row> read_source(std::size_t max_rows);

  // Throws TransferFailed or std::system_error if the transfer's account has no such bucket.
  s3::Bucket bucket(const S3Place& place) const;
  // Writes a file that the next step will give this key, provided that this step commits.
  void stage_file(const s3::Bucket& bucket, std::string key, std::string_view contents);

  Context& context;
  const Instant now;
  TransferRow row;

 private:
  void check_source_is_pinned(Transaction& txn) const;

  Bytes stored_;
  bool is_erased_ = false;
};

}  // namespace freshet::engine

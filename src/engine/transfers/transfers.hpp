#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/schema/restore_rules.hpp"
#include "engine/schema/transfer.hpp"

namespace freshet::engine {

struct Context;

struct RestoreRequest {
  TableArn target;
  RestoreOverrides overrides;
};

struct TransferQuery {
  Namespace owner;
  TransferKind kind = TransferKind::Backup;
  bool newest_first = false;
  // The id that the previous page ended with.
  std::optional<std::string> after;
  std::size_t limit = 0;
  // If it is empty, all are wanted.
  std::function<bool(const Transfer&)> is_wanted;
};

struct TransferPage {
  std::vector<Transfer> transfers;
  bool has_more = false;
};

// Starts and looks up backups, restores, exports, imports and bulk puts. A call that starts one
// only records it, and a job does the work. Calls wait for locks, and throw ApiError to refuse.
class Transfers {
 public:
  explicit Transfers(Context& context) : context_(context) {}

  // A small table's backup is complete by the time that this returns.
  Transfer back_up(const TableArn& table, std::string name);
  Transfer delete_backup(const TransferArn& backup);

  TableDescription restore_backup(const TransferArn& backup, const RestoreRequest& request);
  // Restores the changes made before `time`, or all of them if it is absent.
  TableDescription restore_to_time(const TableArn& source, std::optional<Instant> time,
                                   const RestoreRequest& request);

  Transfer start_export(const TableArn& table, Export work, ClientRequest request);
  Transfer start_import(const TableArn& table, Import work, ClientRequest request);
  Transfer start_bulk_put(const TableArn& table, BulkPut work, ClientRequest request);
  // A bulk put that has ended stays as it is.
  Transfer cancel(const TransferArn& bulk_put);

  Transfer describe(const TransferArn& arn);
  TransferPage list(const TransferQuery& query);

 private:
  Context& context_;
};

}  // namespace freshet::engine

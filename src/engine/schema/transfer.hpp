#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/schema/consumption.hpp"
#include "engine/schema/description.hpp"
#include "s3/compression.hpp"

// A transfer moves a table's items in the background: into or out of a backup, or a bucket.
namespace freshet::engine {

// In the order of Transfer::work's alternatives.
enum class TransferKind { Backup, Restore, Export, Import, BulkPut };
enum class TransferStatus {
  InProgress,
  Completed,
  CompletedWithErrors,
  Cancelling,
  Cancelled,
  Failed
};

// As ARNs spell them.
inline constexpr auto transfer_kinds = enum_names<TransferKind>({
    {TransferKind::Backup, "backup"},
    {TransferKind::Restore, "restore"},
    {TransferKind::Export, "export"},
    {TransferKind::Import, "import"},
    {TransferKind::BulkPut, "bulk-operation"},
});
inline constexpr auto transfer_statuses = enum_names<TransferStatus>({
    {TransferStatus::InProgress, "IN_PROGRESS"},
    {TransferStatus::Completed, "COMPLETED"},
    {TransferStatus::CompletedWithErrors, "COMPLETED_WITH_ERRORS"},
    {TransferStatus::Cancelling, "CANCELLING"},
    {TransferStatus::Cancelled, "CANCELLED"},
    {TransferStatus::Failed, "FAILED"},
});

struct TransferArn {
  // Nullopt unless the text is the ARN of a transfer of that kind.
  static std::optional<TransferArn> parse(std::string_view text, TransferKind kind);
  static bool is_id(std::string_view text);
  std::string text() const;

  // The source of a backup or an export, and otherwise the target. A bulk put's text omits its
  // name.
  TableArn table;
  TransferKind kind = TransferKind::Backup;
  // Sorts by the time of starting.
  std::string id;
};

// What the caller sent, as far as it is compared or given back.
struct ClientRequest {
  std::string token;
  // A token may be used again only with the same digest, which is in hexadecimal.
  std::string fingerprint;
  // A JSON object of the members that descriptions repeat.
  std::string echo = "{}";
};

struct S3Place {
  std::string bucket;
  std::optional<std::string> prefix;
  std::optional<std::string> owner;
};

struct Backup {
  std::string name;
  // Only the backup that a deletion leaves has this.
  std::optional<Instant> expires_at;
  // The table as it was.
  TableSpec spec;
  Instant table_created_at;
  Usage usage;
};

struct Restore {
  RestoreSummary summary;
};

struct Export {
  S3Place destination;
  std::string encryption;
  std::optional<std::string> kms_key;
  // The changes before this time count. A request without one asks for all.
  std::optional<Instant> time;
  // Makes the export incremental.
  std::optional<Instant> from_time;
  bool has_old_images = true;
  // The FilterSpecification, as JSON.
  std::optional<std::string> filter;

  // The rest is the engine's to fill in.
  KeySchema key;
  std::int64_t items = 0;
  std::int64_t billed_bytes = 0;
};

struct CsvFormat {
  std::string delimiter = ",";
  // If it is empty, each object's first line has the names.
  std::vector<std::string> header;
};

// The objects that an import or a bulk put reads.
struct Input {
  S3Place source;
  s3::Compression compression = s3::Compression::None;
  // Absent for lines of DynamoDB's JSON.
  std::optional<CsvFormat> csv;

  // The rest is the engine's to fill in.
  std::optional<std::int64_t> total_bytes;
  std::int64_t processed_bytes = 0;
  std::int64_t processed_items = 0;
  std::int64_t failed_items = 0;
};

struct Import {
  Input input;
  TableSpec spec;
};

struct BulkPut {
  Input input;
  S3Place output;
  bool reports_errors = false;
  bool reports_conditions = false;
  bool is_accelerated = false;
  // What the writes would have cost.
  Consumption consumed;
};

// AWS's FailureCode and FailureMessage.
struct Failure {
  std::string code;
  std::string message;
};

struct Ending {
  TransferStatus status = TransferStatus::Completed;
  Instant time;
  std::optional<Failure> failure;
};

struct Transfer {
  using Work = std::variant<Backup, Restore, Export, Import, BulkPut>;

  TransferStatus status() const {
    if (ending) return ending->status;
    return is_cancelled ? TransferStatus::Cancelling : TransferStatus::InProgress;
  }

  TransferArn arn;
  TableId table_id;
  Instant started_at;
  ClientRequest request;
  Work work;
  bool is_cancelled = false;
  std::optional<Ending> ending;
};

// The key, within the bucket, of a file or folder that is `path` below [PREFIX/]AWSDynamoDB.
std::string key_under(const S3Place& place, std::string_view path);
// The key of an export's manifest-summary.json.
std::string summary_key_of(const Transfer& exported);

}  // namespace freshet::engine

#pragma once

#include "model/wording/message.hpp"

// Backups, restores, exports, imports and bulk operations.
namespace freshet::wording {

template <Literal text>
using InvalidRequest = Refusal<text, "Invalid Request: ">;

// Finding one.
inline constexpr auto bad_transfer_arn = Refusal<"Invalid {} ARN">();
inline constexpr auto backup_not_found = Error<ErrorCode::BackupNotFound, "Backup not found: {}">();
inline constexpr auto export_not_found = Error<ErrorCode::ExportNotFound, "Export not found: {}">();
inline constexpr auto import_not_found =
    Error<ErrorCode::ImportNotFound, "The specified import was not found: {}">();
inline constexpr auto bulk_operation_not_found =
    Error<ErrorCode::ResourceNotFound, "Requested resource not found: Bulk operation: {}">();
inline constexpr auto too_many_transfers =
    Error<ErrorCode::LimitExceeded,
          "Subscriber limit exceeded: Only {} {} operations can be in progress simultaneously">();

// Backups.
inline constexpr auto table_is_unsettled = Error<ErrorCode::TableInUse, "Table is being {}: {}">();
inline constexpr auto backup_is_being_created =
    Error<ErrorCode::BackupInUse, "Backup is being created: {}">();
inline constexpr auto backup_is_being_restored =
    Error<ErrorCode::BackupInUse, "Backup is being used to restore table: {}">();
inline constexpr auto system_backup_stays = InvalidRequest<
    "User is not allowed to delete the system backup with arn {}. It will automatically expire on "
    "{}">();
inline constexpr auto bad_time_range =
    InvalidRequest<"TimeRangeLowerBound must not be later than TimeRangeUpperBound">();

// Restores.
inline constexpr auto not_one_restore_source =
    Refusal<"Must provide exactly one of: sourceTableArn, sourceTableName">();
inline constexpr auto no_restore_time = InvalidRequest<
    "Either one of RestoreDateTime or UseLatestRestorableTime must be specified, but not both">();
inline constexpr auto two_restore_times = InvalidRequest<
    "Both RestoreDateTime and UseLatestRestorableTime cannot be set for point-in-time restore "
    "request.">();
inline constexpr auto recovery_is_off =
    Error<ErrorCode::PointInTimeRecoveryUnavailable,
          "Point in time recovery is not enabled for table '{}'">();
inline constexpr auto bad_restore_time =
    Error<ErrorCode::InvalidRestoreTime,
          "RestoreDateTime '{}' must be within EarliestRestorableDateTime '{}' and "
          "LatestRestorableDateTime '{}'">();
inline constexpr auto restore_target_exists =
    Error<ErrorCode::TableAlreadyExists, "Table already exists: {}">();
inline constexpr auto already_restoring =
    Error<ErrorCode::TableInUse, "Table: {} is already being restored from {}: {}">();
inline constexpr auto restore_cannot_add_index = InvalidRequest<
    "Index {} does not match a secondary index that existed in the source table and cannot be "
    "created during the restore operation">();
inline constexpr auto restore_needs_throughput = InvalidRequest<
    "Must override ProvisionedThroughput if BillingMode is overridden to PROVISIONED">();
inline constexpr auto restore_has_needless_throughput =
    InvalidRequest<"Cannot override ProvisionedThroughput unless BillingMode is PROVISIONED">();
inline constexpr auto restore_needs_encryption =
    InvalidRequest<"sseSpecificationOverride must be provided for cross-region restores">();

// Exports.
inline constexpr auto export_conflict =
    Error<ErrorCode::ExportConflict,
          "Export conflict: Duplicate request detected with conflicting parameters">();
template <Literal text>
using BadExportTime = Error<ErrorCode::InvalidExportTime, text>;
inline constexpr auto export_outside_window = BadExportTime<
    "{} '{}' must be within EarliestRestorableDateTime '{}' and LatestRestorableDateTime '{}'">();
inline constexpr auto export_before_creation = BadExportTime<
    "Incremental export period from time cannot be less than the table creation time : {}">();
inline constexpr auto export_span_out_of_range =
    BadExportTime<"Difference between export period from time and export period to time is {}">();
inline constexpr auto export_needs_from_time = InvalidRequest<
    "IncrementalExportSpecification with an ExportFromTime is required for INCREMENTAL_EXPORT">();
inline constexpr auto needless_export_member = InvalidRequest<"{} cannot be used with {}">();
inline constexpr auto needless_kms_key =
    InvalidRequest<"S3SseKmsKeyId can only be used when S3SseAlgorithm is KMS">();

// Imports and bulk operations.
inline constexpr auto import_conflict =
    Error<ErrorCode::ImportConflict,
          "Import conflict: Duplicate request detected with conflicting parameters">();
inline constexpr auto needless_format_options =
    InvalidRequest<"Unsupported InputFormatOptions for the given input format: {}.">();
inline constexpr auto repeated_heading = InvalidRequest<"HeaderList has the name {} twice">();
inline constexpr auto bulk_operation_conflict =
    Error<ErrorCode::IdempotentParameterMismatch,
          "The ClientToken was already used with different parameters">();
inline constexpr auto table_is_busy =
    Error<ErrorCode::ResourceInUse,
          "Attempt to change a resource which is still in use: Table {} has {} in progress">();
inline constexpr auto vectors_cannot_be_accelerated = InvalidRequest<
    "PerformanceTier ACCELERATED is not supported for a table with a vector index">();

// The FailureMessage of a job.
inline constexpr auto no_such_bucket = Phrase<
    "The specified bucket does not exist (Service: Amazon S3; Status Code: 404; Error Code: "
    "NoSuchBucket). {}">();
inline constexpr auto some_items_failed = Phrase<
    "Some of the items failed validation checks and were not imported. Please check CloudWatch "
    "error logs for more details.">();

}  // namespace freshet::wording

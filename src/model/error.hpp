#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace freshet {

enum class ErrorCode {
  AccessDenied,
  BackupInUse,
  BackupNotFound,
  ConditionalCheckFailed,
  DryRunOperation,
  DuplicateItem,
  ExpiredIterator,
  ExportConflict,
  ExportNotFound,
  GlobalTableNotFound,
  IdempotentParameterMismatch,
  ImportConflict,
  ImportNotFound,
  IncompleteSignature,
  InternalServerError,
  InvalidArgument,
  InvalidExportTime,
  InvalidRestoreTime,
  InvalidSignature,
  ItemCollectionSizeLimitExceeded,
  LimitExceeded,
  MissingAuthenticationToken,
  PointInTimeRecoveryUnavailable,
  PolicyNotFound,
  ProvisionedThroughputExceeded,
  ReplicatedWriteConflict,
  RequestLimitExceeded,
  ResourceInUse,
  ResourceNotFound,
  Serialization,
  ServiceUnavailable,
  TableAlreadyExists,
  TableInUse,
  TableNotFound,
  Throttling,
  TransactionCanceled,
  TransactionConflict,
  TransactionInProgress,
  TrimmedDataAccess,
  UnknownOperation,
  UnrecognizedClient,
  Validation,
};

// AWS's name for the code, such as "ValidationException".
std::string_view name_of(ErrorCode code);
std::optional<ErrorCode> error_code_named(std::string_view name);

// The only exception that clients see as such; any other becomes a 500.
class ApiError : public std::runtime_error {
 public:
  ApiError(ErrorCode code, std::string message)
      : std::runtime_error(message), code_(code), message_(std::move(message)) {}

  ErrorCode code() const { return code_; }
  // Unlike what(), survives a NUL in the user's text.
  const std::string& message() const { return message_; }

 private:
  ErrorCode code_;
  std::string message_;
};

ApiError validation_error(std::string message);
// A ValidationException that opens with "One or more parameter values were invalid: ".
ApiError invalid_parameter(std::string_view detail);

}  // namespace freshet

#include "model/error.hpp"

#include "base/enum_names.hpp"
#include "model/wording/message.hpp"

namespace freshet {
namespace {

using enum ErrorCode;

constexpr auto names = enum_names<ErrorCode>({
    {AccessDenied, "AccessDeniedException"},
    {BackupInUse, "BackupInUseException"},
    {BackupNotFound, "BackupNotFoundException"},
    {ConditionalCheckFailed, "ConditionalCheckFailedException"},
    {DryRunOperation, "DryRunOperationException"},
    {DuplicateItem, "DuplicateItemException"},
    {ExpiredIterator, "ExpiredIteratorException"},
    {ExportConflict, "ExportConflictException"},
    {ExportNotFound, "ExportNotFoundException"},
    {GlobalTableNotFound, "GlobalTableNotFoundException"},
    {IdempotentParameterMismatch, "IdempotentParameterMismatchException"},
    {ImportConflict, "ImportConflictException"},
    {ImportNotFound, "ImportNotFoundException"},
    {IncompleteSignature, "IncompleteSignatureException"},
    {InternalServerError, "InternalServerError"},
    {InvalidArgument, "InvalidArgumentException"},
    {InvalidExportTime, "InvalidExportTimeException"},
    {InvalidRestoreTime, "InvalidRestoreTimeException"},
    {InvalidSignature, "InvalidSignatureException"},
    {ItemCollectionSizeLimitExceeded, "ItemCollectionSizeLimitExceededException"},
    {LimitExceeded, "LimitExceededException"},
    {MissingAuthenticationToken, "MissingAuthenticationTokenException"},
    {PointInTimeRecoveryUnavailable, "PointInTimeRecoveryUnavailableException"},
    {PolicyNotFound, "PolicyNotFoundException"},
    {ProvisionedThroughputExceeded, "ProvisionedThroughputExceededException"},
    {ReplicatedWriteConflict, "ReplicatedWriteConflictException"},
    {RequestLimitExceeded, "RequestLimitExceeded"},
    {ResourceInUse, "ResourceInUseException"},
    {ResourceNotFound, "ResourceNotFoundException"},
    {Serialization, "SerializationException"},
    {ServiceUnavailable, "ServiceUnavailable"},
    {TableAlreadyExists, "TableAlreadyExistsException"},
    {TableInUse, "TableInUseException"},
    {TableNotFound, "TableNotFoundException"},
    {Throttling, "ThrottlingException"},
    {TransactionCanceled, "TransactionCanceledException"},
    {TransactionConflict, "TransactionConflictException"},
    {TransactionInProgress, "TransactionInProgressException"},
    {TrimmedDataAccess, "TrimmedDataAccessException"},
    {UnknownOperation, "UnknownOperationException"},
    {UnrecognizedClient, "UnrecognizedClientException"},
    {Validation, "ValidationException"},
});

}  // namespace

std::string_view name_of(ErrorCode code) { return names.name_of(code); }

std::optional<ErrorCode> error_code_named(std::string_view name) { return names.find(name); }

ApiError validation_error(std::string message) { return {Validation, std::move(message)}; }

ApiError invalid_parameter(std::string_view detail) { return wording::Invalid<"{}">()(detail); }

}  // namespace freshet

#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "api/protocol/operation.hpp"
#include "engine/transfers/transfers.hpp"
#include "model/wording/tables.hpp"

// What the requests about backups, exports, imports and bulk operations have in common.
namespace freshet::api {

// These operations have an error of their own for a missing table.
template <class Fetch>
auto on_source_table(const TableArn& arn, const Fetch& fetch) {
  try {
    return fetch();
  } catch (const ApiError& error) {
    if (error.code() != ErrorCode::ResourceNotFound) throw;
    throw wording::backup_table_not_found(arn.table.text());
  }
}

// Only a restore may reach into another of its caller's regions.
enum class Regions { Own, Any };

// These throw at once for a malformed ARN or another account's, so read them after other fields.
engine::TransferArn transfer_arn(const Fields& in, std::string_view member,
                                 engine::TransferKind kind, const Namespace& caller,
                                 Regions regions = Regions::Own);
TableArn table_arn(const Fields& in, std::string_view member, const Namespace& caller,
                   Regions regions = Regions::Own);

std::optional<Instant> optional_time(const Fields& in, std::string_view member);

// The members S3Bucket and S3BucketOwner, and the prefix, whose name varies.
engine::S3Place read_s3_place(const Fields& in, std::string_view prefix_member);
// The members S3SseAlgorithm and S3SseKmsKeyId. Files are stored plain, whatever they say.
struct S3Encryption {
  std::string algorithm;
  std::optional<std::string> kms_key;
};
S3Encryption read_s3_encryption(const Fields& in);

enum class DataFormat { Json, Ion, Csv };
inline constexpr auto item_formats =
    enum_names<DataFormat>({{DataFormat::Json, "DYNAMODB_JSON"}, {DataFormat::Ion, "ION"}});
void refuse_ion(std::optional<DataFormat> format);

// The ClientToken, bound to all the other members. Descriptions will repeat those in `echoed`.
engine::ClientRequest read_client_request(const Fields& in,
                                          std::initializer_list<std::string_view> echoed);

// The query for a page of transfers, newest first, from the member NextToken.
engine::TransferQuery read_transfer_query(const Fields& in, const Namespace& caller,
                                          engine::TransferKind kind, std::size_t limit);

}  // namespace freshet::api

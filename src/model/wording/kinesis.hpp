// Kinesis, and a table's destination there.
#pragma once

#include "model/wording/message.hpp"

namespace freshet::wording::kinesis {

// Destinations.
template <Literal text>
using BadDestinationState =
    Refusal<text, "Table is not in a valid state to enable Kinesis Streaming Destination: ">;
inline constexpr auto destination_is_live = BadDestinationState<
    "EnableKinesisStreamingDestination must be DISABLED or ENABLE_FAILED to perform ENABLE "
    "operation.">();
inline constexpr auto destination_is_not_active =
    BadDestinationState<"KinesisStreamingDestination must be ACTIVE to perform {} operation.">();
inline constexpr auto no_such_destination = BadDestinationState<
    "No streaming destination with streamArn: {} found for table with tableName: {}">();
inline constexpr auto precision_unchanged = Refusal<
    "Invalid Request: Precision is already set to the desired value of {} for tableId: {}, kdsArn: "
    "{}">();
inline constexpr auto empty_destination_update = Refusal<
    "Streaming destination cannot be updated with given parameters: "
    "UpdateKinesisStreamingConfiguration cannot be null or contain only null values">();

// Streams.
template <Literal text>
using BadArgument = Error<ErrorCode::InvalidArgument, text>;
inline constexpr auto not_found =
    Error<ErrorCode::ResourceNotFound, "Stream {} under account {} not found.">();
inline constexpr auto exists =
    Error<ErrorCode::ResourceInUse, "Stream {} under account {} already exists.">();
inline constexpr auto is_not_active =
    Error<ErrorCode::ResourceInUse, "Stream {} under account {} not ACTIVE, instead in state {}">();
inline constexpr auto unnamed = BadArgument<"Either StreamName or StreamARN must be provided.">();
inline constexpr auto named_twice =
    BadArgument<"Input StreamName {} doesn't match the name in StreamARN {}.">();
inline constexpr auto bad_arn = BadArgument<"StreamARN {:.2048} is not the ARN of a stream.">();
inline constexpr auto needless_shard_count =
    BadArgument<"ShardCount cannot be set while creating stream in On-Demand StreamMode">();
inline constexpr auto too_many_shards =
    Error<ErrorCode::LimitExceeded,
          "This request would exceed the shard limit of {} for the account {}.">();
inline constexpr auto retention_out_of_range =
    BadArgument<"Requested retention period ({} hours) must be from 24 to 8760 hours.">();
inline constexpr auto retention_goes_other_way = BadArgument<
    "Requested retention period ({} hours) for stream {} can not be {} than existing retention "
    "period ({} hours).">();
inline constexpr auto too_many_tags = BadArgument<"A stream cannot have more than {} tags.">();
inline constexpr auto bad_next_token = BadArgument<"Invalid NextToken.">();
inline constexpr auto needs_member = BadArgument<"Must specify {} for {}.">();
inline constexpr auto dry_run =
    Error<ErrorCode::DryRunOperation, "The request would have succeeded, but DryRun is set.">();

// Records.
inline constexpr auto shard_not_found =
    Error<ErrorCode::ResourceNotFound, "Shard {} in stream {} under account {} does not exist">();
inline constexpr auto bad_hash_key =
    BadArgument<"Invalid ExplicitHashKey. ExplicitHashKey must be in the range: [0, 2^128-1].">();
inline constexpr auto records_too_large = BadArgument<"Records size exceeds {} MB limit">();
inline constexpr auto bad_sequence_number = BadArgument<
    "StartingSequenceNumber {:.129} used in GetShardIterator on shard {} in stream {} under "
    "account "
    "{} is invalid because it did not come from this stream.">();
inline constexpr auto future_timestamp = BadArgument<
    "The timestampInMillis parameter cannot be greater than the currentTimestampInMillis.">();
inline constexpr auto bad_iterator = BadArgument<"Invalid ShardIterator.">();
inline constexpr auto iterator_expired =
    Error<ErrorCode::ExpiredIterator,
          "Iterator expired. The iterator was created at time {} while right now it is {} which is "
          "further in the future than the tolerated delay of 300000 milliseconds.">();
inline constexpr auto rate_exceeded = Phrase<"Rate exceeded for stream {} under account {}.">();

}  // namespace freshet::wording::kinesis

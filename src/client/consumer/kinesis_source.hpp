// Where reading a Kinesis stream differs from reading a table's. As a source it is named
// "kinesis:NAME". A recreated stream keeps its ARN, so here the ARN is followed by '@' and the time
// of creation.
#pragma once

#include "client/consumer/stream_listing.hpp"
#include "model/ids.hpp"

namespace freshet::client {

inline constexpr std::string_view kinesis_prefix = "kinesis:";

// Whether a source's name, or a stream's ARN, is Kinesis's.
bool is_kinesis_source(std::string_view text);

// Without any time of creation. A table's stream keeps its ARN whole.
std::string_view plain_arn(std::string_view stream_arn);

// The account and region in the ARN of either kind of stream. Nullopt if it is neither.
std::optional<Namespace> owner_of_stream(std::string_view stream_arn);

// The ARN, with its time, of the stream that has this name now. Empty unless there is an ACTIVE
// one.
std::string current_kinesis_stream(ApiClient& api, std::string_view source);

// Nullopt if the stream has been recreated. Throws CallError if there is none.
std::optional<Json> kinesis_shards(ApiClient& api, std::string_view stream_arn);

// The table's change that a record from Kinesis holds, in the form of a stream's record, with its
// binary values encoded only once. Nullopt if it holds something else.
std::optional<Json> change_in(const Json& record);

}  // namespace freshet::client

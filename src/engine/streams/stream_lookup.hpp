#pragma once

#include "engine/txn/context.hpp"
#include "model/error.hpp"

namespace freshet::engine {

// Nullopt if there is no such stream, or it is not the caller's.
std::optional<Stream> look_up_stream(Context&, const Namespace& caller, const StreamArn&);
// Throws as DescribeStream does.
Stream find_stream(Context&, const Namespace& caller, const StreamArn&);

// As DescribeStream words it.
ApiError stream_not_found(const StreamArn&);
// As GetShardIterator and GetRecords word them.
ApiError stream_not_found();
ApiError shard_not_found();

}  // namespace freshet::engine

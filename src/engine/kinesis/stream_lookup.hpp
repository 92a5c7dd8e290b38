#pragma once

#include "engine/txn/lookup.hpp"
#include "model/arn.hpp"

namespace freshet::engine {

ApiError kinesis_stream_not_found(const KinesisArn& arn);

// The table that holds the stream, which may be CREATING or DELETING.
FoundTable find_holder(Context& context, const KinesisArn& arn);

// The same, for a stream that takes records and can be read.
FoundTable find_active_holder(Context& context, const KinesisArn& arn);

}  // namespace freshet::engine

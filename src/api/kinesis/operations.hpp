#pragma once

#include <map>

#include "api/protocol/operation.hpp"
#include "model/arn.hpp"

namespace freshet::api::kinesis {

// streams.cpp
Operation create_stream, delete_stream, describe_stream, describe_stream_summary, list_streams,
    list_shards, describe_limits, increase_retention, decrease_retention;

// tags.cpp
Operation add_tags, remove_tags, list_tags;

// records.cpp
Operation put_record, put_records, get_shard_iterator, get_records;

// The caller's stream that StreamName, StreamARN or ResourceARN names.
KinesisArn named_stream(const Fields& in, const Call& call);

// Adds the map Tags, which may be absent.
void read_tags_into(std::map<std::string, std::string>& tags, const Fields& in);

}  // namespace freshet::api::kinesis

#include "api/routes.hpp"

#include <array>

#include "api/kinesis/operations.hpp"

namespace freshet::api {

namespace {

constexpr auto all_kinesis_routes = std::to_array<Route>({
    {"kinesis:AddTagsToStream", kinesis::add_tags, Work::Change},
    {"kinesis:CreateStream", kinesis::create_stream, Work::Change},
    {"kinesis:DecreaseStreamRetentionPeriod", kinesis::decrease_retention, Work::Change},
    {"kinesis:DeleteStream", kinesis::delete_stream, Work::Change},
    {"kinesis:DescribeLimits", kinesis::describe_limits, Work::LongRead},
    {"kinesis:DescribeStream", kinesis::describe_stream, Work::ShortRead},
    {"kinesis:DescribeStreamSummary", kinesis::describe_stream_summary, Work::ShortRead},
    {"kinesis:GetRecords", kinesis::get_records, Work::PartitionRead},
    {"kinesis:GetShardIterator", kinesis::get_shard_iterator, Work::ShortRead},
    {"kinesis:IncreaseStreamRetentionPeriod", kinesis::increase_retention, Work::Change},
    {"kinesis:ListShards", kinesis::list_shards, Work::ShortRead},
    {"kinesis:ListStreams", kinesis::list_streams, Work::LongRead},
    {"kinesis:ListTagsForResource", kinesis::list_tags, Work::ShortRead},
    {"kinesis:ListTagsForStream", kinesis::list_tags, Work::ShortRead},
    {"kinesis:PutRecord", kinesis::put_record, Work::Change},
    {"kinesis:PutRecords", kinesis::put_records, Work::Change},
    {"kinesis:RemoveTagsFromStream", kinesis::remove_tags, Work::Change},
    {"kinesis:TagResource", kinesis::add_tags, Work::Change},
    {"kinesis:UntagResource", kinesis::remove_tags, Work::Change},
});

}  // namespace

std::span<const Route> kinesis_routes() { return all_kinesis_routes; }

}  // namespace freshet::api

#include "api/routes.hpp"

#include <array>

#include "api/tables/operations.hpp"

namespace freshet::api {
namespace {

constexpr auto all_table_routes = std::to_array<Route>({
    {"CreateGlobalTable", create_global_table, Work::Brief},
    {"CreateTable", create_table, Work::Change},
    {"DeleteResourcePolicy", delete_resource_policy, Work::Change},
    {"DeleteTable", delete_table, Work::Change},
    {"DescribeContributorInsights", describe_contributor_insights, Work::ShortRead},
    {"DescribeEndpoints", describe_endpoints, Work::Brief},
    {"DescribeGlobalTable", use_legacy_global_table, Work::Brief},
    {"DescribeGlobalTableSettings", use_legacy_global_table, Work::Brief},
    {"DescribeKinesisStreamingDestination", describe_kinesis_streaming_destination,
     Work::ShortRead},
    {"DescribeLimits", describe_limits, Work::Brief},
    {"DescribeTable", describe_table, Work::ShortRead},
    {"DescribeTableReplicaAutoScaling", describe_table_replica_auto_scaling, Work::ShortRead},
    {"DescribeTimeToLive", describe_time_to_live, Work::ShortRead},
    {"DisableKinesisStreamingDestination", disable_kinesis_streaming_destination, Work::Change},
    {"EnableKinesisStreamingDestination", enable_kinesis_streaming_destination, Work::Change},
    {"GetResourcePolicy", get_resource_policy, Work::ShortRead},
    {"ListContributorInsights", list_contributor_insights, Work::LongRead},
    {"ListGlobalTables", list_global_tables, Work::Brief},
    {"ListTables", list_tables, Work::ShortRead},
    {"ListTagsOfResource", list_tags_of_resource, Work::ShortRead},
    {"PutResourcePolicy", put_resource_policy, Work::Change},
    {"TagResource", tag_resource, Work::Change},
    {"UntagResource", untag_resource, Work::Change},
    {"UpdateContributorInsights", update_contributor_insights, Work::Change},
    {"UpdateGlobalTable", use_legacy_global_table, Work::Brief},
    {"UpdateGlobalTableSettings", use_legacy_global_table, Work::Brief},
    {"UpdateKinesisStreamingDestination", update_kinesis_streaming_destination, Work::Change},
    {"UpdateTable", update_table, Work::Change},
    {"UpdateTableReplicaAutoScaling", update_table_replica_auto_scaling, Work::ShortRead},
    {"UpdateTimeToLive", update_time_to_live, Work::Change},
});

}  // namespace

std::span<const Route> table_routes() { return all_table_routes; }

}  // namespace freshet::api

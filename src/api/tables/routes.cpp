#include "api/routes.hpp"

#include <array>

#include <fmt/format.h>

#include "api/tables/operations.hpp"

namespace freshet::api {
namespace {

// Tools such as Terraform take this error to mean that an endpoint lacks the feature.
Answer not_built(const Fields&, const Call& call) {
  throw ApiError(ErrorCode::UnknownOperation,
                 fmt::format("{} is not supported by Freshet", call.operation()));
}

constexpr Route refused(std::string_view name) { return {name, not_built, Work::Brief}; }

constexpr auto all_table_routes = std::to_array<Route>({
    {"CreateTable", create_table, Work::Change},
    {"DeleteResourcePolicy", delete_resource_policy, Work::Change},
    {"DeleteTable", delete_table, Work::Change},
    {"DescribeContributorInsights", describe_contributor_insights, Work::ShortRead},
    {"DescribeEndpoints", describe_endpoints, Work::Brief},
    {"DescribeLimits", describe_limits, Work::Brief},
    {"DescribeTable", describe_table, Work::ShortRead},
    {"DescribeTimeToLive", describe_time_to_live, Work::ShortRead},
    {"GetResourcePolicy", get_resource_policy, Work::ShortRead},
    {"ListContributorInsights", list_contributor_insights, Work::LongRead},
    {"ListTables", list_tables, Work::ShortRead},
    {"ListTagsOfResource", list_tags_of_resource, Work::ShortRead},
    {"PutResourcePolicy", put_resource_policy, Work::Change},
    {"TagResource", tag_resource, Work::Change},
    {"UntagResource", untag_resource, Work::Change},
    {"UpdateContributorInsights", update_contributor_insights, Work::Change},
    {"UpdateTable", update_table, Work::Change},
    {"UpdateTimeToLive", update_time_to_live, Work::Change},
    refused("CreateGlobalTable"),
    refused("DescribeGlobalTable"),
    refused("DescribeGlobalTableSettings"),
    refused("DescribeKinesisStreamingDestination"),
    refused("DescribeTableReplicaAutoScaling"),
    refused("DisableKinesisStreamingDestination"),
    refused("EnableKinesisStreamingDestination"),
    refused("ListGlobalTables"),
    refused("UpdateGlobalTable"),
    refused("UpdateGlobalTableSettings"),
    refused("UpdateKinesisStreamingDestination"),
    refused("UpdateTableReplicaAutoScaling"),
});

}  // namespace

std::span<const Route> table_routes() { return all_table_routes; }

}  // namespace freshet::api

#include <array>

#include <fmt/core.h>

#include "api/routes.hpp"
#include "api/tables/operations.hpp"

namespace freshet::api {
namespace {

// Tools such as Terraform take this error to mean that an endpoint lacks the feature.
void not_built(const Fields&, const Call&, const Reply& reply) {
  const std::string_view target = http::header(reply.request(), "X-Amz-Target");
  throw ApiError(ErrorCode::UnknownOperation, fmt::format("{} is not supported by Freshet",
                                                          target.substr(target.find('.') + 1)));
}

constexpr Route refused(std::string_view name) { return {name, not_built, Runs::OnIoThread}; }

constexpr auto all_table_routes = std::to_array<Route>({
    {"CreateTable", create_table, Runs::AsSmallChange},
    {"DeleteResourcePolicy", delete_resource_policy, Runs::OnWorker},
    {"DeleteTable", delete_table, Runs::AsSmallChange},
    {"DescribeContinuousBackups", describe_continuous_backups, Runs::OnWorker},
    {"DescribeEndpoints", describe_endpoints, Runs::OnIoThread},
    {"DescribeLimits", describe_limits, Runs::OnIoThread},
    {"DescribeTable", describe_table, Runs::AsSmallChange},
    {"DescribeTimeToLive", describe_time_to_live, Runs::OnWorker},
    {"GetResourcePolicy", get_resource_policy, Runs::OnWorker},
    {"ListTables", list_tables, Runs::OnWorker},
    {"ListTagsOfResource", list_tags_of_resource, Runs::OnWorker},
    {"PutResourcePolicy", put_resource_policy, Runs::OnWorker},
    {"TagResource", tag_resource, Runs::OnWorker},
    {"UntagResource", untag_resource, Runs::OnWorker},
    {"UpdateContinuousBackups", update_continuous_backups, Runs::OnWorker},
    {"UpdateTable", update_table, Runs::OnWorker},
    {"UpdateTimeToLive", update_time_to_live, Runs::OnWorker},
    refused("CancelBulkOperation"),
    refused("CreateBackup"),
    refused("CreateGlobalTable"),
    refused("DeleteBackup"),
    refused("DescribeBackup"),
    refused("DescribeBulkOperation"),
    refused("DescribeContributorInsights"),
    refused("DescribeExport"),
    refused("DescribeGlobalTable"),
    refused("DescribeGlobalTableSettings"),
    refused("DescribeImport"),
    refused("DescribeKinesisStreamingDestination"),
    refused("DescribeTableReplicaAutoScaling"),
    refused("DisableKinesisStreamingDestination"),
    refused("EnableKinesisStreamingDestination"),
    refused("ExportTableToPointInTime"),
    refused("ImportTable"),
    refused("ListBackups"),
    refused("ListBulkOperations"),
    refused("ListContributorInsights"),
    refused("ListExports"),
    refused("ListGlobalTables"),
    refused("ListImports"),
    refused("RestoreTableFromBackup"),
    refused("RestoreTableToPointInTime"),
    refused("SearchVectors"),
    refused("StartBulkPutItems"),
    refused("UpdateContributorInsights"),
    refused("UpdateGlobalTable"),
    refused("UpdateGlobalTableSettings"),
    refused("UpdateKinesisStreamingDestination"),
    refused("UpdateTableReplicaAutoScaling"),
});

}  // namespace

std::span<const Route> table_routes() { return all_table_routes; }

}  // namespace freshet::api

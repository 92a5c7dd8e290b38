#pragma once

#include "api/protocol/operation.hpp"

namespace freshet::api {

// tables.cpp
Operation create_table, describe_table, update_table, delete_table, list_tables;
// tags.cpp
Operation tag_resource, untag_resource, list_tags_of_resource;
// time_to_live.cpp
Operation update_time_to_live, describe_time_to_live;
// contributor_insights.cpp
Operation update_contributor_insights, describe_contributor_insights, list_contributor_insights;
// resource_policy.cpp
Operation put_resource_policy, get_resource_policy, delete_resource_policy;
// destinations.cpp
Operation enable_kinesis_streaming_destination, update_kinesis_streaming_destination,
    disable_kinesis_streaming_destination, describe_kinesis_streaming_destination;

// global_tables.cpp
Operation create_global_table, list_global_tables, use_legacy_global_table,
    describe_table_replica_auto_scaling, update_table_replica_auto_scaling;

// account.cpp
Operation describe_limits, describe_endpoints;

}  // namespace freshet::api

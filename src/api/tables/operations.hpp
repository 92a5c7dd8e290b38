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
// account.cpp
Operation describe_limits, describe_endpoints;

}  // namespace freshet::api

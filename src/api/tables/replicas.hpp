#pragma once

#include "api/protocol/operation.hpp"
#include "engine/schema/description.hpp"

namespace freshet::api {

// Whether an UpdateTable is for update_replicas().
bool changes_replicas(const Fields& in);

// Gives the table as the answer should show it.
engine::TableDescription update_replicas(const Fields& in, const Call& call, const TableArn& arn);

// The members of a TableDescription that a global table has.
void write_replication(JsonWriter& out, const engine::TableDescription& table);

}  // namespace freshet::api

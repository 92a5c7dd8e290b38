// Global tables.
#pragma once

#include "model/wording/message.hpp"

namespace freshet::wording {

// ReplicaUpdates.
inline constexpr auto replicas_change_alone =
    Invalid<"Replica modification must be the only operation in the request">();
inline constexpr auto two_replica_actions = Refusal<
    "Update table operation with more than one create or delete replica actions not allowed">();
inline constexpr auto replica_in_own_region = Refusal<
    "Cannot add or delete the local region through ReplicaUpdates. Use CreateTable, DeleteTable, "
    "or "
    "UpdateTable as required.">();
inline constexpr auto replica_name_taken = Refusal<
    "Failed to create a the new replica of table with name: ‘{}’ because one or more replicas "
    "already existed as tables.">();
inline constexpr auto not_a_replica = Refusal<
    "Update global table operation failed because one or more replicas were not part of the global "
    "table. Please retry the request without these replicas: [{}].">();
inline constexpr auto empty_replica_update =
    Refusal<"There are no actions specified in the Replica Update Action of the request.">();
inline constexpr auto replica_needs_scaling =
    Refusal<"Table write capacity should either be Pay-Per-Request or AutoScaled.">();
inline constexpr auto replica_is_protected = Refusal<
    "Cannot delete table {} in region {} because it has deletion protection enabled. Disable "
    "deletion protection first.">();
inline constexpr auto replica_needs_stream =
    Invalid<"Disabling Stream is not allowed for a Global Table replica.">();
inline constexpr auto replica_was_source = Refusal<
    "Replica cannot be deleted because it has acted as a source region for new replica(s) being "
    "added to the table in the last 24 hours.">();

// Strong consistency.
template <Literal text>
using NotIfStrong = Refusal<" for global tables with MultiRegionConsistency set to STRONG.", text>;
inline constexpr auto strong_replica_count = NotIfStrong<"Unsupported replica count">();
inline constexpr auto strong_expiry = NotIfStrong<"Time To Live is not supported">();
inline constexpr auto strong_single_deletion =
    NotIfStrong<"Deletion of only one table replica is not supported">();
inline constexpr auto strong_local_index =
    NotIfStrong<"Local secondary indexes are not supported">();
inline constexpr auto strong_transaction = NotIfStrong<"Transactions are not supported">();
inline constexpr auto strong_needs_empty_table =
    NotIfStrong<"A source table that has items is not supported">();
inline constexpr auto strong_regions =
    NotIfStrong<"Regions that are not all in the US, EU or AP set are not supported">();
inline constexpr auto strong_disassociation = NotIfStrong<"Disassociation is not supported">();
inline constexpr auto needless_witness = NotIfStrong<"A witness is supported only">();

// The operations of 2017, and auto scaling.
inline constexpr auto legacy_global_table = Invalid<
    "DynamoDB global tables version 2017.11.29 is not supported. We recommend using DynamoDB "
    "global "
    "tables version 2019.11.21, instead of version 2017.11.29 (Legacy).">();
inline constexpr auto legacy_global_table_not_found =
    Error<ErrorCode::GlobalTableNotFound,
          "Global table not found: Global table with name: '{}' does not exist.">();
inline constexpr auto not_a_global_table =
    Error<ErrorCode::ResourceNotFound, "Global table with name: {} does not exist.">();

}  // namespace freshet::wording

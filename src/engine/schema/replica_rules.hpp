// DynamoDB's rules for the settings of a global table, as pure functions that throw its errors.
#pragma once

#include <map>

#include "engine/schema/table_request.hpp"

namespace freshet::engine {

struct ReadOverride {
  std::optional<std::int64_t> provisioned;
  std::optional<std::int64_t> maximum;
};

// The Create or Update of one replica.
struct ReplicaRequest {
  bool overrides_anything() const {
    return kms_key || table_class || reads.provisioned || reads.maximum || !index_reads.empty();
  }

  std::string region;
  std::optional<std::string> kms_key;
  std::optional<std::string> table_class;
  ReadOverride reads;
  std::map<std::string, ReadOverride> index_reads;
};

// An UpdateTable that concerns replicas. Plain strings are regions.
struct ReplicaChange {
  std::vector<ReplicaRequest> created;
  std::vector<ReplicaRequest> updated;
  std::vector<std::string> deleted;
  std::vector<std::string> disassociated;
  std::optional<std::string> created_witness;
  std::optional<std::string> deleted_witness;
  bool asks_for_strong = false;
  std::optional<bool> disassociation_protection;
};

enum class Consistency { Eventual, Strong };

inline constexpr auto consistencies = enum_names<Consistency>({
    {Consistency::Eventual, "EVENTUAL"},
    {Consistency::Strong, "STRONG"},
});

// Checks a change that is sent to the table in `region`. `consistency` is absent unless that table
// has replicas.
void check_replica_change(const ReplicaChange& change, const TableSpec& table,
                          const std::string& region, std::optional<Consistency> consistency);

// Checks the spec of a table that has replicas.
void check_replicable(const TableSpec& table, Consistency consistency);

TableSpec replica_spec(const TableSpec& source, const ReplicaRequest& request, Instant now);
void override_settings(TableSpec& replica, const ReplicaRequest& request, Instant now);

// Brings a replica into line with another, whose spec has just gone from `before` to `after`.
void sync_settings(TableSpec& replica, const TableSpec& before, const TableSpec& after);

// Zero if there is none.
std::int64_t read_maximum(const Capacity& capacity);

}  // namespace freshet::engine

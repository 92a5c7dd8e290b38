#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/schema/kinesis_settings.hpp"
#include "engine/schema/replica_rules.hpp"
#include "engine/schema/table_spec.hpp"
#include "model/arn.hpp"

namespace freshet::engine {

enum class Status { Creating, Active, Updating, Deleting };

// What a stream record says happened to its item, and why. Records store these numbers.
enum class Event : std::uint8_t { Insert, Modify, Remove };
enum class Cause : std::uint8_t { Request, Expiry };

struct Usage {
  std::int64_t items = 0;
  std::int64_t bytes = 0;

  bool operator==(const Usage&) const = default;
};

struct IndexDescription {
  // Creating while it is being backfilled.
  Status status = Status::Active;
  Usage usage;
  // An added vector index is Creating for a while before its backfill begins.
  bool allocating = false;
};

struct RestoreSummary {
  TableArn source;
  // Absent for a restore to a point in time.
  std::optional<std::string> backup_arn;
  Instant time;
};

struct ReplicaDescription {
  std::string region;
  Status status = Status::Active;
  TableSpec spec;
};

struct ReplicationDescription {
  // Those in other regions. There is at least one.
  std::vector<ReplicaDescription> replicas;
  Consistency consistency = Consistency::Eventual;
  std::optional<std::string> witness;
  bool disassociation_protection = true;
};

struct TableDescription {
  TableArn arn;
  TableId id;
  Status status = Status::Active;
  Instant created_at;
  // The database's time when this was read.
  Instant now;
  TableSpec spec;
  Usage usage;
  // One for each of the spec's indexes, in order.
  std::vector<IndexDescription> indexes;
  // Stays after the stream is turned off.
  std::optional<StreamArn> latest_stream;
  // Present while recovery is on.
  std::optional<Instant> earliest_restorable;
  // Present until a restore has filled the table.
  std::optional<RestoreSummary> restore;
  std::optional<ReplicationDescription> replication;
  std::vector<Destination> destinations;
};

}  // namespace freshet::engine

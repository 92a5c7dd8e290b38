#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "client/sdk/json.hpp"
#include "project/template/stack.hpp"

namespace freshet::project {

struct Destination {
  std::string stream_arn;
  // Empty unless it has been set.
  std::string precision;

  bool operator==(const Destination&) const = default;
};

// All that can be set about a table, in the API's terms.
struct TableSettings {
  // A CreateTable request, with the tags and the policy.
  client::Json request;
  // These take calls of their own.
  std::optional<std::string> expiry_attribute;
  std::optional<std::int64_t> recovery_days;
  std::optional<Destination> destination;

  // What a replica takes from its source: the request, less the members that are a region's own.
  TableSettings for_new_replica() const {
    TableSettings replica{.request = request};
    for (const char* own : {"Tags", "ResourcePolicy", "DeletionProtectionEnabled"})
      replica.request.erase(own);
    return replica;
  }

  bool operator==(const TableSettings&) const = default;
};

// A global table's replicas, other than the one that is being talked to.
struct Replicas {
  std::map<std::string, TableSettings> by_region;
  bool is_strong = false;
  // Empty if there is none.
  std::string witness;

  bool operator==(const Replicas&) const = default;
};

struct DeclaredStream {
  std::string name;
  std::string logical_id;
  Origin origin;
  // A CreateStream request.
  client::Json request;
  std::int64_t retention_hours = 24;
};

struct DeclaredTable {
  std::string name;
  std::string logical_id;
  const Stack* stack = nullptr;
  Origin origin;
  TableSettings settings;
  Replicas replicas;

  bool has_stream() const { return settings.request.contains("StreamSpecification"); }
};

}  // namespace freshet::project

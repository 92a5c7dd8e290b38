#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/time.hpp"
#include "model/key_schema.hpp"

namespace freshet::engine {

enum class StreamViewType { KeysOnly, NewImage, OldImage, NewAndOldImages };
enum class ProjectionType { All, KeysOnly, Include };
enum class BillingMode { Provisioned, PayPerRequest };
enum class IndexKind { Global, Local, Vector };
enum class DistanceFunction { Cosine, DotProduct, Euclidean };
enum class InsightsMode { AccessedAndThrottledKeys, ThrottledKeys };

inline constexpr auto stream_view_types = enum_names<StreamViewType>({
    {StreamViewType::NewImage, "NEW_IMAGE"},
    {StreamViewType::OldImage, "OLD_IMAGE"},
    {StreamViewType::NewAndOldImages, "NEW_AND_OLD_IMAGES"},
    {StreamViewType::KeysOnly, "KEYS_ONLY"},
});
inline constexpr auto projection_types = enum_names<ProjectionType>({
    {ProjectionType::All, "ALL"},
    {ProjectionType::Include, "INCLUDE"},
    {ProjectionType::KeysOnly, "KEYS_ONLY"},
});
inline constexpr auto billing_modes = enum_names<BillingMode>({
    {BillingMode::Provisioned, "PROVISIONED"},
    {BillingMode::PayPerRequest, "PAY_PER_REQUEST"},
});

inline constexpr auto index_kinds = enum_names<IndexKind>({
    {IndexKind::Global, "GLOBAL"},
    {IndexKind::Local, "LOCAL"},
    {IndexKind::Vector, "VECTOR"},
});
inline constexpr auto distance_functions = enum_names<DistanceFunction>({
    {DistanceFunction::Cosine, "COSINE"},
    {DistanceFunction::DotProduct, "DOT_PRODUCT"},
    {DistanceFunction::Euclidean, "EUCLIDEAN"},
});
inline constexpr auto insights_modes = enum_names<InsightsMode>({
    {InsightsMode::AccessedAndThrottledKeys, "ACCESSED_AND_THROTTLED_KEYS"},
    {InsightsMode::ThrottledKeys, "THROTTLED_KEYS"},
});

struct Throughput {
  std::int64_t read = 0;
  std::int64_t write = 0;

  bool operator==(const Throughput&) const = default;
};

// Capacity throttles a table only if that is asked for.
struct Capacity {
  Throughput provisioned;
  // A member that is not positive sets no ceiling.
  std::optional<Throughput> on_demand_limit;
  std::optional<Throughput> warm;
  std::optional<Instant> last_increase;
  std::optional<Instant> last_decrease;
  std::int64_t decreases_that_day = 0;
};

// The Contributor Insights setting of a table or a global index.
struct Insights {
  bool enabled = false;
  InsightsMode mode = InsightsMode::AccessedAndThrottledKeys;
  Instant changed_at;
};

// What a vector index has that other indexes lack.
struct VectorSpec {
  std::string attribute;
  std::size_t dimensions = 0;
  DistanceFunction distance = DistanceFunction::Cosine;
  // The attributes that a search's condition may name: the index's key, and the inline filters.
  std::vector<KeyAttribute> search_schema;

  bool operator==(const VectorSpec&) const = default;
};

struct IndexSpec {
  bool is_local() const { return kind == IndexKind::Local; }
  bool is_global() const { return kind == IndexKind::Global; }
  bool is_vector() const { return kind == IndexKind::Vector; }

  std::string name;
  IndexKind kind = IndexKind::Global;
  // A vector index's key is its HASH attribute, and is empty if it has none.
  KeySchema key;
  ProjectionType projection = ProjectionType::All;
  std::vector<std::string> included;
  Capacity capacity;
  // Present if the kind is Vector.
  std::optional<VectorSpec> vector;
  std::optional<Insights> insights;
};

// Settings that clients set and read back, with no effect here.
struct InertSettings {
  std::optional<Instant> on_demand_since;
  std::optional<std::string> table_class;
  std::optional<std::string> kms_key;
  std::optional<std::string> resource_policy;
  std::optional<Insights> insights;
};

using Tags = std::map<std::string, std::string>;

// All that clients choose about a table.
struct TableSpec {
  KeySchema key;
  std::vector<KeyAttribute> attribute_definitions;
  std::vector<IndexSpec> indexes;
  BillingMode billing = BillingMode::Provisioned;
  Capacity capacity;
  // Present while the stream is on.
  std::optional<StreamViewType> stream;
  std::optional<std::string> expiry_attribute;
  // How far back the table can be restored. Present while point-in-time recovery is on.
  std::optional<std::int64_t> recovery_days;
  bool deletion_protection = false;
  Tags tags;
  InertSettings inert;
};

}  // namespace freshet::engine

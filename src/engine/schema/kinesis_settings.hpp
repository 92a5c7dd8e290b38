#pragma once

#include <optional>
#include <string>

#include "base/enum_names.hpp"
#include "engine/schema/table_spec.hpp"
#include "model/ids.hpp"

namespace freshet::engine {

// All that clients choose about a Kinesis stream.
struct KinesisSettings {
  static constexpr std::size_t max_shards = 500;

  Duration retention() const { return std::chrono::hours(retention_hours); }

  std::size_t shards = 4;
  bool is_on_demand = false;
  std::int64_t retention_hours = 24;
  Tags tags;
};

enum class TimePrecision { Millisecond, Microsecond };
enum class DestinationStatus { Enabling, Active, Updating, Disabling, Disabled, EnableFailed };

inline constexpr auto time_precisions = enum_names<TimePrecision>({
    {TimePrecision::Millisecond, "MILLISECOND"},
    {TimePrecision::Microsecond, "MICROSECOND"},
});

inline constexpr auto destination_statuses = enum_names<DestinationStatus>({
    {DestinationStatus::Enabling, "ENABLING"},
    {DestinationStatus::Active, "ACTIVE"},
    {DestinationStatus::Updating, "UPDATING"},
    {DestinationStatus::Disabling, "DISABLING"},
    {DestinationStatus::Disabled, "DISABLED"},
    {DestinationStatus::EnableFailed, "ENABLE_FAILED"},
});

// A Kinesis stream that a table sends its changes to, or once did.
struct Destination {
  DestinationStatus status_at(Instant now) const {
    return changing_until && now < *changing_until ? changing : status;
  }

  // As the client wrote it.
  std::string stream_arn;
  DestinationStatus status = DestinationStatus::Active;
  std::optional<TimePrecision> precision;
  // Present while the status is Active. The stream may have been deleted since.
  std::optional<TableId> stream;
  // Under a control-plane delay, it reports `changing` until this time.
  std::optional<Instant> changing_until;
  DestinationStatus changing = DestinationStatus::Enabling;
};

// What AWS may do to a change's Kinesis record.
enum class Misdelivery { None, Repeated, Late };

}  // namespace freshet::engine

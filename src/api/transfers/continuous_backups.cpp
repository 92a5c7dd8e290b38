#include <algorithm>

#include "api/protocol/names.hpp"
#include "api/transfers/operations.hpp"
#include "api/transfers/transfer_fields.hpp"
#include "engine/engine.hpp"

namespace freshet::api {
namespace {

constexpr std::int64_t max_recovery_days = 35;

void write_recovery(JsonWriter& out, const engine::TableDescription& table) {
  const std::optional<Instant>& earliest = table.earliest_restorable;
  out.string("PointInTimeRecoveryStatus", earliest ? "ENABLED" : "DISABLED");
  if (!earliest) return;
  out.integer("RecoveryPeriodInDays", *table.spec.recovery_days);
  out.timestamp("EarliestRestorableDateTime", *earliest);
  out.timestamp("LatestRestorableDateTime", std::max(*earliest, table.now));
}

Body continuous_backups_of(const engine::TableDescription& table) {
  return body_of([&](JsonWriter& out) {
    out.object("ContinuousBackupsDescription", [&] {
      out.string("ContinuousBackupsStatus", "ENABLED");
      out.object("PointInTimeRecoveryDescription", [&] { write_recovery(out, table); });
    });
  });
}

}  // namespace

Answer update_continuous_backups(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  const Fields request = in.object("PointInTimeRecoverySpecification");
  const bool enabled = request.boolean("PointInTimeRecoveryEnabled");
  const auto days =
      request.optional_integer("RecoveryPeriodInDays", {.min = 1, .max = max_recovery_days});
  const auto change = [&](engine::TableSpec& spec, Instant) {
    spec.recovery_days = enabled ? std::optional(days.value_or(max_recovery_days)) : std::nullopt;
  };
  return continuous_backups_of(
      on_source_table(arn, [&] { return call.engine().catalog().update_table(arn, change); }));
}

Answer describe_continuous_backups(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  return continuous_backups_of(
      on_source_table(arn, [&] { return call.engine().catalog().describe_table(arn); }));
}

}  // namespace freshet::api

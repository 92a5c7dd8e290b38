#include <chrono>

#include "api/protocol/faults.hpp"
#include "engine/engine.hpp"
#include "server/controls/controls.hpp"

namespace freshet::server {
namespace {

void write_delay(JsonWriter& out, Duration delay) {
  out.integer("DelayMs", std::chrono::floor<std::chrono::milliseconds>(delay).count());
}

// It has the members that would ask for it.
void write_fault(JsonWriter& out, const api::Fault& fault, std::int64_t remaining) {
  if (fault.operations.size() == 1) out.string("Operation", fault.operations.front());
  if (!fault.table.empty()) out.string("TableName", fault.table);
  out.integer(fault.empties_page ? "EmptyPages" : "Count", remaining);
  if (fault.error) out.string("Error", name_of(*fault.error));
  if (fault.delay != Duration(0)) write_delay(out, fault.delay);
  if (fault.disconnects) out.boolean("Disconnect", true);
  if (fault.after_commit) out.boolean("AfterCommit", true);
  if (fault.unprocessed != 0) write_count(out, "Unprocessed", fault.unprocessed);
  if (fault.misdelivery == engine::Misdelivery::Repeated) out.boolean("Repeat", true);
  if (fault.misdelivery == engine::Misdelivery::Late) out.boolean("Reorder", true);
  if (fault.reasons.empty()) return;
  out.array("CancellationReasons", [&] {
    for (const CancellationReason& reason : fault.reasons) out.string(reason.code);
  });
}

void write_lag(JsonWriter& out, const engine::LagInForce& in_force) {
  out.string("TableName", in_force.table.table.text());
  out.string("Region", in_force.table.owner.region);
  out.string("Of", lag_kinds.name_of(in_force.lag.of));
  if (in_force.lag.delay) {
    write_delay(out, *in_force.lag.delay);
  } else {
    out.boolean("Hold", true);
  }
}

}  // namespace

api::Body list_in_force(const api::Fields& in, const api::Call& call) {
  allow_only(in, {});
  const auto faults = call.faults().pending_for(call.caller().account);
  const auto lags = call.engine().catalog().lags_of(call.caller().account);
  return api::body_of([&](JsonWriter& out) {
    out.array("Faults", [&] {
      for (const auto& one : faults)
        out.object([&] { write_fault(out, one.fault, one.remaining); });
    });
    out.array("Lags", [&] {
      for (const engine::LagInForce& lag : lags) out.object([&] { write_lag(out, lag); });
    });
  });
}

}  // namespace freshet::server

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "api/protocol/faults.hpp"
#include "api/protocol/names.hpp"
#include "api/routes.hpp"
#include "engine/engine.hpp"
#include "server/bodies.hpp"
#include "server/path_routes.hpp"

namespace freshet::server {
namespace {

using api::Call;
using api::Fault;
using api::Fields;

// AWS ignores members that it does not know. Here a misspelt one would change what a control does:
// without its ShardId, a split takes every shard.
void allow_only(const Fields& in, std::initializer_list<std::string_view> known) {
  for (const JsonView member : in.json()) {
    if (std::ranges::find(known, member.key()) == known.end()) {
      throw validation_error(fmt::format("This control has no member '{:.255}'", member.key()));
    }
  }
}

void write_count(JsonWriter& out, std::string_view name, std::size_t count) {
  out.integer(name, static_cast<std::int64_t>(count));
}

api::Body advance_clock(const Fields& in, const Call& call) {
  allow_only(in, {"AdvanceSeconds"});
  in.require("AdvanceSeconds");
  const double seconds = in.optional_real("AdvanceSeconds").value_or(0);
  if (seconds < 0) throw validation_error("AdvanceSeconds cannot be negative");
  // The cap keeps the step within a Duration. The engine refuses much shorter steps than that.
  const std::chrono::duration<double> advance(std::min(seconds, 1e12));
  const Instant now = call.engine().advance_clock(std::chrono::round<Duration>(advance));
  return api::body_of([&](JsonWriter& out) { out.real("Now", epoch_seconds(now)); });
}

api::Body sweep(const Fields& in, const Call& call) {
  allow_only(in, {});
  const engine::Tally tally = call.engine().jobs().run_all();
  return api::body_of([&](JsonWriter& out) {
    write_count(out, "RecordsTrimmed", tally.records_trimmed);
    write_count(out, "ShardsReclaimed", tally.shards_reclaimed);
    write_count(out, "ItemsExpired", tally.items_expired);
    write_count(out, "TablesDeleted", tally.tables_deleted);
  });
}

void write_ids(JsonWriter& out, std::string_view name, const std::vector<ShardId>& shards) {
  out.array(name, [&] {
    for (const ShardId& shard : shards) out.string(shard.text());
  });
}

template <engine::Resharding How>
api::Body reshard(const Fields& in, const Call& call) {
  allow_only(in, {"StreamArn", "ShardId"});
  const std::optional<ShardId> shard = api::optional_shard_id(in, "ShardId");
  const StreamArn stream = api::stream_arn(in, "StreamArn");
  // An unsigned request has no region of its own.
  const Namespace caller{call.caller().account, stream.owner.region};
  const engine::ShardChanges shards = call.engine().lineage().reshard(caller, stream, shard, How);
  return api::body_of([&](JsonWriter& out) {
    write_ids(out, "ClosedShardIds", shards.closed);
    write_ids(out, "OpenedShardIds", shards.opened);
  });
}

api::Body reset(const Fields& in, const Call& call) {
  allow_only(in, {});
  call.faults().clear(call.caller().account);
  const std::size_t tables = call.engine().catalog().reset(call.caller().account);
  return api::body_of([&](JsonWriter& out) { write_count(out, "TablesDeleted", tables); });
}

// Gives empty text if the fault is for every operation.
std::string_view read_operation(const Fields& in) {
  const std::optional<std::string_view> name = in.optional_string("Operation");
  if (!name) return {};
  for (const auto routes :
       {api::item_routes(), api::partiql_routes(), api::table_routes(), api::stream_routes()}) {
    if (std::ranges::find(routes, *name, &api::Route::name) != routes.end()) return *name;
  }
  in.violate("Operation", "Member must name an operation, such as PutItem");
  return {};
}

std::optional<Fault> read_fault(const Fields& in) {
  const auto error = in.optional_string("Error");
  const auto delay = in.optional_integer("DelayMs", {.min = 0, .max = 60'000});
  if (error && !error_code_named(*error)) {
    in.violate("Error", "Member must name one of AWS's errors, such as ThrottlingException");
  }
  in.check();
  if (!error && !delay) return std::nullopt;
  return Fault{error_code_named(error.value_or("")), std::chrono::milliseconds(delay.value_or(0))};
}

api::Body set_faults(const Fields& in, const Call& call) {
  allow_only(in, {"Operation", "Error", "Count", "DelayMs", "EmptyPages"});
  const std::string_view operation = read_operation(in);
  const std::int64_t calls = in.optional_integer("Count", {.min = 1}).value_or(1);
  const std::int64_t empty_pages = in.optional_integer("EmptyPages", {.min = 0}).value_or(0);
  const std::optional<Fault> fault = read_fault(in);
  if (empty_pages > 0 && !operation.empty() && operation != "GetRecords") {
    throw validation_error("EmptyPages applies only to GetRecords");
  }
  if (!in.json().empty() && !fault && empty_pages == 0) {
    throw validation_error("A fault needs Error, DelayMs or EmptyPages; {} clears all faults");
  }

  const std::string& account = call.caller().account;
  if (in.json().empty()) call.faults().clear(account);
  if (fault) call.faults().add(account, operation, *fault, calls);
  if (empty_pages > 0) call.faults().add_empty_pages(account, empty_pages);
  return {};
}

template <api::Body Control(const Fields&, const Call&)>
http::Response as_json(const PathCall& path_call) {
  return json_response(Control(path_call.in, path_call.call));
}

using enum Access;
using enum api::Work;
using enum engine::Resharding;

constexpr auto all_control_routes = std::to_array<PathRoute>({
    {"POST", "/_freshet/clock", Admin, "Clock", as_json<advance_clock>, Jobs},
    {"POST", "/_freshet/sweep", Admin, "Sweep", as_json<sweep>, Jobs},
    {"POST", "/_freshet/split", Account, "Split", as_json<reshard<Split>>, Change},
    {"POST", "/_freshet/rollover", Account, "Rollover", as_json<reshard<Rollover>>, Change},
    {"POST", "/_freshet/reset", Account, "Reset", as_json<reset>, Change},
    {"POST", "/_freshet/faults", Account, "Faults", as_json<set_faults>, Brief},
});

}  // namespace

std::span<const PathRoute> control_routes() { return all_control_routes; }

}  // namespace freshet::server

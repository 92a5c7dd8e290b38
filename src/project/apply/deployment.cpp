#include "project/apply/deployment.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "client/consumer/kinesis_source.hpp"
#include "project/apply/kinesis_streams.hpp"
#include "project/apply/replica_steps.hpp"
#include "project/apply/shapes.hpp"
#include "project/apply/steps.hpp"

namespace freshet::project {
namespace {

constexpr int max_attempts = 5;
// Where a server with --shared puts every table.
constexpr std::string_view shared_region = "ddblocal";

struct Plan {
  std::string table;
  TableChange change;
  std::vector<Step> steps;
};

Plan plan_replacement(const DeclaredTable& table, const LiveTable& live, const std::string& reason,
                      bool may_replace) {
  const auto refuse = [&](std::string_view remedy) {
    throw TemplateError(table.origin, fmt::format("the table {} must be replaced, since {}. {}",
                                                  table.name, reason, remedy));
  };
  if (!may_replace) refuse("With --replace, it is deleted with its items and made again");
  if (live.settings.request.contains("DeletionProtectionEnabled") &&
      table.settings.request.contains("DeletionProtectionEnabled")) {
    refuse("Turn its DeletionProtectionEnabled off first");
  }
  return {table.name, {Verdict::Replace, reason}, steps_to_replace(live.settings, table.settings)};
}

Plan plan_for(const DeclaredTable& table, const std::optional<LiveTable>& live, bool may_replace) {
  if (!live) return {table.name, {Verdict::Create}, steps_to_create(table.settings)};
  if (const auto reason = reason_to_replace(live->settings.request, table.settings.request)) {
    return plan_replacement(table, *live, *reason, may_replace);
  }
  return {table.name, {}, steps_to_update(*live, table.settings)};
}

// A server, in any of its regions.
class Connection {
 public:
  Connection(client::Endpoint endpoint, std::stop_token stop)
      : endpoint_(std::move(endpoint)), stop_(std::move(stop)) {}

  // Empty stands for the project's own region.
  client::ApiClient& in(const std::string& region = "") {
    client::Endpoint there = endpoint_;
    if (!region.empty()) there.region = region;
    return clients_.try_emplace(region, there, client::RetryPolicy(std::chrono::seconds(5)), stop_)
        .first->second;
  }

  std::optional<LiveTable> look_at(const DeclaredTable& table, const std::string& region = "") {
    return read_live_table(in(region), table.name, stop_);
  }

  // Plans the table with its replicas, for a server that puts tables in this namespace.
  Plan plan(DeclaredTable table, const Namespace& owner, bool may_replace) {
    std::vector<std::string> warnings;
    const std::optional<LiveTable> live = look_at(table);
    leave_out_what_cannot_be(table, live, owner, warnings);
    Plan whole = plan_for(table, live, may_replace);

    const bool is_kept = live && whole.change.verdict != Verdict::Replace;
    Replicas kept;
    if (live) {
      const std::vector<Step> removals = steps_to_remove_replicas(
          table.name, live->replicas, is_kept ? table.replicas : Replicas());
      whole.steps.insert(whole.steps.begin(), removals.begin(), removals.end());
      if (is_kept && !must_start_over(live->replicas, table.replicas)) kept = live->replicas;
    }
    if (is_kept && table.replicas.is_strong && !kept.is_strong) check_is_empty(table);
    std::ranges::move(steps_to_add_replicas(table.settings, kept, table.replicas),
                      std::back_inserter(whole.steps));
    for (const auto& [region, wanted] : table.replicas.by_region) {
      std::optional<LiveTable> replica;
      if (kept.by_region.contains(region)) replica = look_at(table, region);
      if (!replica)
        replica = new_replica(table.settings, {{owner.account, region}, TableName(table.name)});
      std::ranges::move(steps_to_update_replica(region, *replica, wanted),
                        std::back_inserter(whole.steps));
    }

    if (is_kept) whole.change = update_by(whole.steps);
    whole.change.warnings = std::move(warnings);
    return whole;
  }

  // The tables take each step together, so that their waits overlap.
  void carry_out(const std::vector<Plan>& plans) {
    for (std::size_t round = 0;; ++round) {
      std::vector<const Plan*> busy;
      for (const Plan& plan : plans) {
        if (round >= plan.steps.size()) continue;
        const Step& step = plan.steps[round];
        in(step.region).call(step.operation, step.request);
        busy.push_back(&plan);
      }
      if (busy.empty()) return;
      for (const Plan* plan : busy) settle(plan->table, plan->steps[round]);
    }
  }

  // A destination that fed an earlier stream of this name must be enabled anew to feed this one.
  void unlink_from(const DeclaredStream& stream, const DeclaredTable& table) {
    const std::optional<LiveTable> live = look_at(table);
    if (!live || !live->settings.destination) return;
    const std::string& arn = live->settings.destination->stream_arn;
    if (!arn.ends_with("/" + stream.name)) return;
    in().call("DisableKinesisStreamingDestination",
              {{"TableName", table.name}, {"StreamArn", arn}});
  }

 private:
  // A rehearsal has no items, so it cannot find this fault.
  void check_is_empty(const DeclaredTable& table) {
    const client::Json answer = in().describe_table(table.name).value_or(client::Json());
    if (client::text_at(answer, {"Table", "ItemCount"}) == "0") return;
    throw TemplateError(table.origin, fmt::format("the table {} has items, so it cannot be given "
                                                  "strongly consistent replicas. Delete it first",
                                                  table.name));
  }

  void settle(const std::string& table, const Step& step) {
    settled_table(in(step.region), table, stop_);
    if (step.operation.ends_with("Destination")) settled_destination(in(step.region), table, stop_);
  }

  void leave_out_what_cannot_be(DeclaredTable& table, const std::optional<LiveTable>& live,
                                const Namespace& owner, std::vector<std::string>& warnings) {
    if (owner.region == shared_region && !table.replicas.by_region.empty()) {
      warnings.emplace_back(
          "it gets no replicas, since with --shared every region sees the same tables");
      table.replicas = {};
    }
    std::erase_if(table.replicas.by_region, [&](const auto& replica) {
      const bool is_member = live && live->replicas.by_region.contains(replica.first);
      if (is_member || !in(replica.first).describe_table(table.name)) return false;
      warnings.push_back(
          fmt::format("it gets no replica in {}, where another table has its name", replica.first));
      return true;
    });
  }

  client::Endpoint endpoint_;
  std::stop_token stop_;
  std::map<std::string, client::ApiClient> clients_;
};

// Without credentials, a key that is an account's number stands for that account.
client::Endpoint as_account(client::Endpoint endpoint, const std::string& account) {
  endpoint.keys.access_key = account;
  return endpoint;
}

// A server's own account and region for the project may differ from those that the templates were
// given. Only a table with replicas needs to know.
Namespace owner_on(client::ApiClient& server, const Project& project) {
  const auto has_replicas = [](const DeclaredTable& table) {
    return !table.replicas.by_region.empty();
  };
  if (std::ranges::none_of(project.tables(), has_replicas)) return project.owner();
  const client::Json status = server.status();
  return {client::text_at(status, {"Account"}), client::text_at(status, {"Region"})};
}

template <class Declared>
void on_scratch(const Declared& declared, const std::function<void()>& work) try {
  work();
} catch (const client::CallError& error) {
  constexpr bool is_table = std::is_same_v<Declared, DeclaredTable>;
  throw TemplateError(declared.origin,
                      fmt::format("{} would refuse {}: {}", is_table ? "DynamoDB" : "Kinesis",
                                  declared.logical_id, error.reason()));
}

// Declared streams are made in the project's own region, for which `region` is empty.
void warn_of_missing_stream(const TableSettings& table, const std::string& region,
                            const Project& project, Connection& server, TableChange& change) {
  if (!table.destination) return;
  const std::string& text = table.destination->stream_arn;
  const std::optional<KinesisArn> arn = KinesisArn::parse(text);
  if (region.empty() && arn && arn->owner == project.owner() &&
      std::ranges::count(project.kinesis_streams(), arn->name, &DeclaredStream::name) != 0) {
    return;
  }
  try {
    server.in(region).call_kinesis("DescribeStreamSummary", {{"StreamARN", text}});
  } catch (const client::CallError&) {
    change.warnings.push_back(
        fmt::format("its KinesisStreamSpecification fails, since there is no stream {}{}", text,
                    region.empty() ? "" : " in " + region));
  }
}

}  // namespace

TableChange update_by(const std::vector<Step>& steps) {
  TableChange change;
  for (const Step& step : steps) {
    change.verdict = Verdict::Update;
    change.details += (change.details.empty() ? "" : ", ") + step.purpose;
  }
  return change;
}

Deployment::Deployment(const Project& project, client::Endpoint server, bool may_replace,
                       std::stop_token stop)
    : project_(project),
      server_(std::move(server)),
      may_replace_(may_replace),
      stop_(std::move(stop)) {}

std::vector<TableChange> Deployment::rehearse(const client::Endpoint& scratch) const {
  Connection real(server_, stop_);
  const Namespace owner = owner_on(real.in(), project_);
  // Two accounts hold two tables of one name: as it is declared, and as the server has it.
  const Namespace as_declared{"000000000001", owner.region};
  const Namespace as_copied{"000000000002", owner.region};
  Connection declared(as_account(scratch, as_declared.account), stop_);
  Connection copied(as_account(scratch, as_copied.account), stop_);

  std::vector<TableChange> changes;
  for (const DeclaredTable& table : project_.tables()) {
    on_scratch(table, [&] { declared.carry_out({declared.plan(table, as_declared, false)}); });
    TableChange& change = changes.emplace_back(real.plan(table, owner, may_replace_).change);
    change.name = table.name;
    warn_of_missing_stream(table.settings, "", project_, real, change);
    for (const auto& [region, replica] : table.replicas.by_region) {
      if (owner.region != shared_region)
        warn_of_missing_stream(replica, region, project_, real, change);
    }
    const std::optional<LiveTable> live =
        change.verdict == Verdict::Update ? real.look_at(table) : std::nullopt;
    if (!live) continue;
    on_scratch(table, [&] {
      copied.carry_out({Plan{.table = table.name, .steps = steps_to_create(live->settings)}});
      copied.carry_out({Plan{.table = table.name,
                             .steps = steps_to_add_replicas(live->settings, {}, live->replicas)}});
      copied.carry_out({copied.plan(table, as_copied, false)});
    });
  }
  for (const DeclaredStream& stream : project_.kinesis_streams()) {
    on_scratch(stream, [&] { apply_stream(declared.in(), stream, stop_); });
    changes.push_back(change_for_stream(real.in(), stream, stop_));
    changes.back().name = std::string(client::kinesis_prefix) + stream.name;
  }
  return changes;
}

// After a rehearsal, a call is refused only if the table changed meanwhile, as when several servers
// start with one template on one database. Then it is right to look again.
void Deployment::perform(const client::Seeds& seeds) const {
  Connection real(server_, stop_);
  const Namespace owner = owner_on(real.in(), project_);
  const auto apply_tables = [&](bool only_global) {
    std::vector<Plan> plans;
    for (DeclaredTable table : project_.tables()) {
      if (only_global && table.replicas.by_region.empty()) continue;
      seeds.mark(table.settings.request);
      plans.push_back(real.plan(std::move(table), owner, may_replace_));
    }
    real.carry_out(plans);
  };

  for (int attempt = 1;; ++attempt) {
    try {
      for (const DeclaredStream& stream : project_.kinesis_streams()) {
        if (!apply_stream(real.in(), stream, stop_)) continue;
        for (const DeclaredTable& table : project_.tables()) real.unlink_from(stream, table);
      }
      apply_tables(false);
      // A change to a table's settings undoes its replicas' overrides, so they are looked at again.
      apply_tables(true);
      return;
    } catch (const client::CallError&) {
      if (attempt == max_attempts) throw;
    }
  }
}

}  // namespace freshet::project

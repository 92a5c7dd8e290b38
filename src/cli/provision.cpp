#include "cli/provision.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "auth/authorization.hpp"
#include "cli/local_api.hpp"
#include "client/sdk/api_client.hpp"
#include "client/seed/seeds.hpp"
#include "project/apply/deployment.hpp"
#include "project/project.hpp"
#include "project/seed_sources.hpp"

namespace freshet::cli {
namespace {

using project::Verdict;

void report_warnings(const std::vector<std::string>& warnings, const Report& report) {
  for (const std::string& warning : warnings) report(std::string(warning_prefix) + warning);
}

client::Seeds checked_seeds(const project::Project& project, const ProvisionOptions& options,
                            const Report& report, const std::stop_token& stop) {
  auto [sources, warnings] = project::declared_seeds(project);
  report_warnings(warnings, report);
  for (const std::string& path : options.seeds) sources.push_back({.path = path});
  std::vector<client::SeedTable> tables;
  tables.reserve(project.tables().size());
  for (const project::DeclaredTable& table : project.tables()) {
    tables.emplace_back(table.settings.request, table.logical_id);
  }
  client::SeedOptions seed_options = options.seed_options;
  for (const project::Stack* stack : project.stacks()) {
    std::ranges::copy(stack->switched_off, std::back_inserter(seed_options.switched_off));
  }
  return {sources, std::move(tables), seed_options, stop};
}

std::string account_of_change(const project::TableChange& change, std::string_view tense) {
  switch (change.verdict) {
    case Verdict::Create:
      return fmt::format("{}created", tense);
    case Verdict::Update:
      return fmt::format("{}updated: {}", tense, change.details);
    case Verdict::Replace:
      return fmt::format("{}replaced, since {}", tense, change.details);
    case Verdict::Unchanged:
      break;
  }
  return "unchanged";
}

std::string account_of_seeding(const client::SeedOutcome& outcome, std::string_view tense) {
  if (!outcome.written) return "not seeded, since it is not new";
  return fmt::format("{}seeded with {} row{}", tense, outcome.rows, outcome.rows == 1 ? "" : "s");
}

}  // namespace

void provision(const project::Project& project, const ProvisionOptions& options,
               const client::Endpoint& server, const Report& report, const std::stop_token& stop) {
  const project::Deployment deployment(project, server, options.replace, stop);
  const std::vector<project::TableChange> changes =
      deployment.rehearse(LocalApi().endpoint(project.owner()));
  const client::Seeds seeds = checked_seeds(project, options, report, stop);
  report_warnings(seeds.warnings(), report);

  const std::string_view tense = options.dry_run ? "would be " : "";
  if (!options.dry_run) deployment.perform(seeds);
  std::set<std::string> replaced;
  for (const project::TableChange& change : changes) {
    for (const std::string& warning : change.warnings)
      report(fmt::format("{}{}: {}", warning_prefix, change.name, warning));
    report(fmt::format("{}: {}", change.name, account_of_change(change, tense)));
    if (change.verdict == Verdict::Replace) replaced.insert(change.name);
  }
  for (client::SeedOutcome& outcome :
       options.dry_run ? seeds.preview(server) : seeds.write(server, stop)) {
    // A preview sees the table that would be replaced.
    outcome.written |= replaced.contains(outcome.table);
    report(fmt::format("{}: {}", outcome.table, account_of_seeding(outcome, tense)));
  }
}

client::Endpoint endpoint_for(const Namespace& owner, http::Url url) {
  client::Endpoint own = client::Endpoint::at(std::move(url));
  own.region = owner.region;
  if (auth::account_of(own.keys.access_key) == owner.account) return own;

  // A server without credentials takes the account from the key. One with them refuses such a key,
  // and knows the account of the user's own.
  client::Endpoint as_account = own;
  as_account.keys = {owner.account, "local"};
  try {
    client::ApiClient(as_account, client::RetryPolicy(std::chrono::seconds(5)))
        .call("ListTables", {{"Limit", 1}});
    return as_account;
  } catch (const client::CallError& error) {
    if (!error.is(ErrorCode::UnrecognizedClient)) throw;
    return own;
  }
}

}  // namespace freshet::cli

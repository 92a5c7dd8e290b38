#include "cli/up.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <future>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/printable.hpp"
#include "cli/complaint.hpp"
#include "cli/handler_flags.hpp"
#include "cli/serve_flags.hpp"
#include "cli/service.hpp"
#include "client/runtime/source_stamp.hpp"
#include "client/terminal.hpp"
#include "client/trigger/handler_set.hpp"
#include "client/waiting.hpp"
#include "postgres/store.hpp"
#include "project/handlers/handlers.hpp"
#include "project/project.hpp"
#include "project/seed_sources.hpp"

namespace freshet::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using client::Handler;

struct UpOptions {
  ServeOptions serve;
  HandlerFlags flags;
};

// Fills in what the folder tells, and leaves the signals to `up`, which stops the server last.
UpOptions completed(UpOptions options) {
  ServeOptions& serve = options.serve;
  serve.http.stops_on_signal = false;
  options.flags.pass_keys = options.flags.pass_keys || !serve.credentials_file.empty();
  if (serve.templates.templates.empty()) {
    const auto found = project::find_template(".");
    if (!found) {
      throw std::runtime_error(
          "this folder has no template.yaml, serverless.yml or cdk.out; name one with --template");
    }
    serve.templates.templates = {found->lexically_normal()};
  }
  return options;
}

// A folder of seeds needs no flag, unless the template says for itself what to load.
std::vector<std::string> usual_seeds(const project::Project& project) {
  if (!project::declared_seeds(project).sources.empty()) return {};
  for (const char* folder : {"seeds", "seed"}) {
    if (fs::is_directory(folder)) return {folder};
  }
  return {};
}

// The handlers' places last as long as the database does.
fs::path checkpoint_folder_for(const std::string& database) {
  if (database == ":memory:") return {};
  return (postgres::is_url(database) ? "freshet" : database) + ".checkpoints";
}

void print_row(std::string_view heading, std::string_view text) {
  client::print_now(fmt::format("  {:<9}{}\n", heading, printable(text)));
}

// The project as it was last applied.
class AppliedProject {
 public:
  AppliedProject(const UpOptions& options, Service& service, std::stop_token stop)
      : options_(options), service_(service), stop_(std::move(stop)) {
    apply();
  }

  // A fault is reported once, and leaves all as it was.
  void apply_if_changed() {
    // The fault may be in a file that was never read, so until it is mended any file may matter.
    const bool is_retry_due = !fault_.empty() && std::chrono::steady_clock::now() >= next_retry_;
    if (client::source_stamp(files_) == stamp_ && !is_retry_due) return;
    try {
      apply();
      fault_.clear();
      client::notice("applied the changed template");
    } catch (const std::exception& error) {
      client::throw_if_stopped(stop_);
      next_retry_ = std::chrono::steady_clock::now() + 2s;
      if (std::exchange(fault_, error.what()) == error.what()) return;
      fmt::print(stderr, "{}\n", complaint(fault_ + "; going on with the template as it was"));
    }
  }

  const Namespace& owner() const { return *owner_; }
  const std::vector<std::string>& tables() const { return tables_; }
  const std::vector<Handler>& handlers() const { return handlers_; }

 private:
  void apply() {
    // Taken first, so that an edit made during the reading is seen next time.
    stamp_ = client::source_stamp(files_);
    const project::Project project(service_.template_options());
    project::DeclaredHandlers declared = project::read_handlers(project);
    options_.flags.apply_to(declared.handlers);
    if (owner_ && owner_ != project.owner()) {
      throw std::runtime_error("another account or region needs a restart");
    }
    warn_once(project.warnings());
    warn_once(declared.warnings);

    ProvisionOptions provisioning = options_.serve.provision;
    if (provisioning.seeds.empty()) provisioning.seeds = usual_seeds(project);
    if (const auto files = project.files(); files != files_) {
      files_ = files;
      stamp_ = client::source_stamp(files_);
    }
    provision(project, provisioning, service_.inner_endpoint(project.owner()), client::notice,
              stop_);

    owner_ = project.owner();
    handlers_ = std::move(declared.handlers);
    tables_.clear();
    for (const project::DeclaredTable& table : project.tables()) tables_.push_back(table.name);
  }

  void warn_once(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (warned_.insert(warning).second) client::notice("warning: " + warning);
    }
  }

  const UpOptions& options_;
  Service& service_;
  const std::stop_token stop_;
  std::optional<Namespace> owner_;
  std::vector<std::string> tables_;
  std::vector<Handler> handlers_;
  std::vector<fs::path> files_;
  client::SourceStamp stamp_;
  std::set<std::string> warned_;
  std::string fault_;
  std::chrono::steady_clock::time_point next_retry_;
};

// Serves on a thread of its own, from start() until it is destroyed.
class ServerThread {
 public:
  explicit ServerThread(Service& service) : service_(service) {}
  ~ServerThread() { service_.stop(); }

  void start() {
    done_ = std::async(std::launch::async, [this] { service_.run(); });
  }
  // Rethrows what has ended it.
  void check() {
    if (done_.wait_for(0s) == std::future_status::ready) done_.get();
  }

 private:
  Service& service_;
  std::future<void> done_;
};

void print_summary(const AppliedProject& project, const client::Endpoint& server,
                   const std::vector<const Handler*>& started) {
  const std::string url = server.url.origin();
  print_row("Endpoint", fmt::format("{}, region {}, access key {}", url, server.region,
                                    server.keys.access_key));
  print_row("Console", url + "/_freshet/");
  for (const std::string& table : project.tables()) print_row("Table", table);
  for (const Handler* handler : started) print_row("Handler", client::describe(*handler));
  client::print_now(
      "Ready. Changes to the template and the handlers are picked up; Ctrl-C stops.\n");
}

// Returns only by throwing Stopped, or what has ended the server or a handler's reader.
void watch(AppliedProject& project, client::HandlerSet& handlers, ServerThread& server,
           const std::stop_token& stop) {
  for (Duration search{};;) {
    // A large project is searched for changes less often.
    client::pause(std::clamp<Duration>(20 * search, 200ms, 2s), stop);
    server.check();
    handlers.check();
    project.apply_if_changed();
    const auto began = std::chrono::steady_clock::now();
    const auto restarted = handlers.update(project.handlers(), stop);
    for (const Handler* handler : restarted) client::notice("reloaded " + describe(*handler));
    if (restarted.empty()) {
      search = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - began);
    }
  }
}

void run_project(const UpOptions& options, const std::stop_token& stop) {
  Service service(options.serve);
  AppliedProject project(options, service, stop);
  service.listen();
  // Declared before the handlers, which may still call the server while they finish.
  ServerThread server_thread(service);
  const client::Endpoint server = service.outer_endpoint(project.owner());
  client::HandlerSet handlers({.source = service.inner_endpoint(project.owner()),
                               .server = server,
                               .checkpoint_folder = checkpoint_folder_for(options.serve.database),
                               .is_development = true});
  // Requests wait until each handler has its place, so that none at LATEST misses the first write.
  const auto started = handlers.update(project.handlers(), stop);
  server_thread.start();
  print_summary(project, server, started);
  watch(project, handlers, server_thread, stop);
}

int up(const UpOptions& options) try {
  const client::StopOnSignal signals;
  run_project(completed(options), signals.token());
  return 0;
} catch (const client::Stopped&) {
  return 0;
}

}  // namespace

void add_up(CLI::App& app, Action& action) {
  CLI::App& command = *app.add_subcommand(
      "up", "Serve this project's tables, seed them and run its stream handlers");
  UpOptions& options = bind_options(command, action, up);
  add_serve_flags(FlagSet(command), options.serve);
  options.flags.add_to(command);
  // These take their defaults from the template, so the help shows none.
  for (const char* flag : {"--timeout", "--from", "--batch-size", "--batch-window",
                           "--parallelization-factor", "--max-retries"}) {
    command.get_option(flag)->default_str("");
  }
  command.footer(R"(Examples:
  freshet up
  freshet up --db :memory: --parameter Stage=test
  freshet up --bootstrap 'Audit=go run ./audit' --url Mailer=http://localhost:3000/

Without --template it takes this folder's template.yaml, serverless.yml or cdk.out, and without
--seed, a folder named seeds or seed. A flag about handlers overrides the template's setting.)");
}

}  // namespace freshet::cli

#include "cli/serve_flags.hpp"

#include <algorithm>
#include <filesystem>
#include <thread>

#include "cli/project_flags.hpp"

namespace freshet::cli {
namespace {

constexpr auto sync_modes = enum_names<storage::Sync>({
    {storage::Sync::Full, "full"},
    {storage::Sync::Normal, "normal"},
});

constexpr auto recreated_stream_modes = enum_names<bool>({{false, "hide"}, {true, "keep"}});

bool is_folder(std::string_view path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

}  // namespace

void add_serve_flags(FlagSet flags, ServeOptions& options) {
  options.http.threads = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
  flags.text("--host", "ADDRESS", options.http.host,
             "The address to listen on (localhost: 127.0.0.1 and ::1)");
  flags.number<std::uint16_t>("--port", options.http.port, 0, 65535,
                              "The port; 0 picks a free one (8000)");
  flags.number("--threads", options.http.threads, 1U, 256U,
               "Threads for network I/O (one for every two cores, up to 4)");
  flags.text("--db", "DATABASE", options.database,
             "A SQLite file, :memory:, or a postgresql:// URL (freshet.db)");
  flags.choice("--sync", options.sync, sync_modes,
               "Whether a write must survive a power cut (full)");
  add_template_flags(flags, options.templates);
  add_provision_flags(flags, options.provision);

  engine::Options& engine = options.engine;
  flags.number<std::size_t>("--shards", engine.shards, 1, engine::max_open_shards,
                            "Shards in a new stream (4 on demand, 1 provisioned)");
  flags.choice("--shard-ids", engine.shard_ids, engine::shard_id_forms,
               "The form of shard ids (table)");
  flags.duration("--shard-lifetime", engine.shard_lifetime,
                 "When shards roll over; 0s is never (4h)");
  flags.duration("--retention", engine.retention, "How long records are kept (24h)");
  flags.interval("--sweep-interval", engine.sweep_interval,
                 "How often old records are trimmed (1h)");
  flags.interval("--ttl-interval", engine.expiry_interval,
                 "How often expired items are deleted (1s)");
  flags.duration("--control-plane-delay", engine.control_plane_delay,
                 "How long tables stay CREATING or DELETING (0s)");
  flags.toggle("--enforce-capacity", engine.enforce_capacity,
               "Throttle tables and indexes at their capacity, as AWS does");
  flags.seed("--realistic", engine.realistic_seed,
             "Behave as AWS may on a bad day. --realistic=SEED repeats a run");
  flags.choice("--recreated-streams", engine.keep_recreated_streams, recreated_stream_modes,
               "What becomes of a deleted table's streams once its name is reused (hide)");
  flags.checked("--s3-dir", "DIR", engine.s3_dir, is_folder, "a folder that exists",
                "The folder whose folders are the buckets of exports and imports");
  flags.size("--hot-tier-cap", engine.hot_tier_cap_bytes,
             "Memory for all tables' hot tiers (128MB)");
  flags.size("--vector-cache", engine.vector_cache_bytes,
             "Memory for the vectors that have been searched (512MB)");

  flags.toggle("--test-controls", options.test_controls,
               "Serve the routes that move the clock, split shards and inject faults");
  flags.toggle("--shared", options.shared, "One set of tables for every access key and region");
  flags.file("--credentials", options.credentials_file, "Check signatures against these keys");
  flags.toggle("--allow-anonymous", options.allow_anonymous,
               "Listen beyond loopback with no credentials");
  flags.text("--cors", "LIST", options.cors, "Web origins that may call the server")
      ->delimiter(',')
      ->take_all();
  flags.file("--tls-cert", options.http.tls_certificate_file, "Serve HTTPS with this certificate");
  flags.file("--tls-key", options.http.tls_key_file, "The certificate's private key");
  flags.toggle("--stop-with-stdin", options.stop_with_stdin,
               "Stop when standard input ends, as it does when the launcher dies");
  flags.choice("--log-level", options.log.level, log::levels,
               "At debug, each request is logged (info)");
  flags.choice("--log-format", options.log.format, log::formats, "The log's format (text)");
}

}  // namespace freshet::cli

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "base/enum_names.hpp"
#include "base/time.hpp"

namespace freshet::engine {

enum class ShardIdForm { Table, Timestamp };

inline constexpr auto shard_id_forms = enum_names<ShardIdForm>({
    {ShardIdForm::Table, "table"},
    {ShardIdForm::Timestamp, "timestamp"},
});

inline constexpr std::size_t max_open_shards = 256;

struct Options {
  // How many shards a stream starts with. If absent, 4 for a table on demand, and otherwise 1.
  std::optional<std::size_t> shards;
  ShardIdForm shard_ids = ShardIdForm::Table;
  // Zero means that shards never roll over.
  Duration shard_lifetime = std::chrono::hours(4);
  Duration retention = std::chrono::hours(24);
  // How often old records are trimmed, and how often expired items are deleted.
  Duration sweep_interval = std::chrono::hours(1);
  Duration expiry_interval = std::chrono::seconds(1);
  // How long tables stay CREATING and DELETING, streams ENABLING and DISABLING, and transfers
  // waiting to begin.
  Duration control_plane_delay{0};
  // Whether a deleted table's streams stay readable once its name is created again.
  bool keep_recreated_streams = false;
  // Whether to throttle the tables whose tags do not say.
  bool enforce_capacity = false;
  // With a seed, every table suffers the mishaps that it might on AWS.
  std::optional<std::uint32_t> realistic_seed;
  // A lag gives way once a table's history is larger than this.
  std::int64_t max_lag_bytes = std::int64_t{64} << 20;
  // The folder whose folders stand in for S3's buckets. If it is empty, no bucket exists.
  std::string s3_dir;
  // Whether that folder has one for each account, and the buckets are in those.
  bool accounts_own_buckets = false;
  std::size_t hot_tier_cap_bytes = std::size_t{128} << 20;
  std::size_t vector_cache_bytes = std::size_t{512} << 20;
};

}  // namespace freshet::engine

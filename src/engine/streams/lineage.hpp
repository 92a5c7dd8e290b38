#pragma once

#include <optional>
#include <vector>

#include "model/arn.hpp"

namespace freshet::engine {

struct Context;

enum class Resharding { Rollover, Split };

struct ShardChanges {
  std::vector<ShardId> closed;
  std::vector<ShardId> opened;
};

// Closes shards on request. Calls block.
class Lineage {
 public:
  explicit Lineage(Context& context) : context_(context) {}

  // Closes the shard, or every open one, and opens its children in the same commit.
  ShardChanges reshard(const Namespace& caller, const StreamArn& arn,
                       const std::optional<ShardId>& only, Resharding resharding);

 private:
  Context& context_;
};

}  // namespace freshet::engine

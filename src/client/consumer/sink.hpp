#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/time.hpp"

namespace freshet::client {

struct Record {
  std::string sequence_number;
  Instant created;
  // As the sink rendered it.
  std::string text;
};

// Consecutive records of one shard.
struct Batch {
  std::string_view stream_arn;
  std::string_view shard_id;
  std::span<const Record> records;
};

// Where a consumer's records go. Shards call it at the same time, each from a thread of its own.
class Sink {
 public:
  // Says that this record and those before it need never be delivered again.
  using Acknowledge = std::function<void(const Record&)>;

  virtual ~Sink() = default;

  // Takes a record as GetRecords gives it. Nullopt drops it.
  virtual std::optional<std::string> render(JsonView record, std::string_view stream_arn) = 0;
  // Returns once it has acknowledged every record, or throws Stopped. Anything else that it throws
  // ends the consumer.
  virtual void deliver(const Batch&, const Acknowledge&, const std::stop_token&) = 0;
};

}  // namespace freshet::client

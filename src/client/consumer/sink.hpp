#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {

struct Record {
  std::string sequence_number;
  Instant created;
  // The record as the sink rendered it.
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
  // Says that this record and those before it need never be delivered again. The argument must be
  // the batch's own element, not a copy.
  using Acknowledge = std::function<void(const Record& last)>;

  virtual ~Sink() = default;

  // Turns a record from GetRecords into the text to deliver. Returns nullopt to drop the record.
  virtual std::optional<std::string> render(const Json& record, std::string_view stream_arn,
                                            std::string_view shard_id) = 0;
  // Returns once it has acknowledged every record, or throws Stopped. Anything else that it throws
  // ends the consumer.
  virtual void deliver(const Batch& batch, const Acknowledge& acknowledge,
                       const std::stop_token& stop) = 0;
};

}  // namespace freshet::client

#pragma once

#include <chrono>
#include <cstddef>
#include <stop_token>
#include <string>
#include <vector>

#include "client/consumer/context.hpp"
#include "client/consumer/shard_cursor.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {

// Moves one shard's records to the sink in batches, and records how far it got.
class ShardPump {
 public:
  enum class Outcome { Finished, CaughtUp, Gone };

  ShardPump(ConsumerContext& context, const ShardStart& start, std::stop_token stop);

  // Returns when the shard ends or is gone or, without `follow`, has no more records for now.
  // Throws Stopped if a stop is requested.
  Outcome run();

 private:
  void take(const Json& record);
  void flush();
  void acknowledge(const std::string& sequence_number);
  Duration poll_interval() const;

  ConsumerContext& context_;
  std::stop_token stop_;
  std::string stream_arn_;
  Shard shard_;
  std::string acknowledged_;
  ApiClient api_;
  ShardCursor cursor_;
  std::vector<Record> batch_;
  std::size_t batch_bytes_ = 0;
  std::chrono::steady_clock::time_point batch_due_;
};

}  // namespace freshet::client

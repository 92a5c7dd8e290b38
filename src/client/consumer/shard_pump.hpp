#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

#include "client/consumer/consumer_context.hpp"
#include "client/consumer/shard_cursor.hpp"

namespace freshet::client {

// Moves one shard's records to the sink in batches, and records how far it got.
class ShardPump {
 public:
  enum class Outcome { Finished, CaughtUp, Gone };

  ShardPump(ConsumerContext&, const ShardStart&, std::stop_token);

  Outcome run();

 private:
  void take(JsonView record);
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

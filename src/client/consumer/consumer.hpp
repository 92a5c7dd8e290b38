#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "client/consumer/sink.hpp"

namespace freshet::client {

enum class StartAt { Start, Latest };

struct ConsumerOptions {
  // Empty for the one that the environment names.
  std::string endpoint;
  // Its name or its ARN.
  std::string table;
  // Counts only for the stream that the table has at first, and only with no checkpoint to resume.
  StartAt from = StartAt::Start;
  // If false, it stops at the end, and waits for neither a table nor a server.
  bool follow = true;
  std::size_t batch_size = 100;
  // How long a batch that is not full waits for more.
  Duration batch_window{};
  // Between reads of a shard that had nothing.
  Duration poll_interval = std::chrono::milliseconds(30);
  // Empty to keep none.
  std::string checkpoint_file;
};

// Gives the sink every change to the table: each stream after the one before, each shard after its
// parent. Returns at SIGINT or SIGTERM once the batches in hand are done, or at the end.
void consume(const ConsumerOptions&, Sink&);

}  // namespace freshet::client

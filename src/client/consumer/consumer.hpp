#pragma once

#include <chrono>
#include <cstddef>
#include <stop_token>
#include <string>

#include "base/time.hpp"
#include "client/consumer/checkpoint.hpp"
#include "client/consumer/sink.hpp"

namespace freshet::client {

enum class StartAt { Start, Latest };

struct ConsumerOptions {
  // The server's URL. If it is empty, the environment names the server.
  std::string endpoint;
  // The table's name or ARN. A Kinesis stream is given by its ARN, or as "kinesis:NAME".
  std::string table;
  // Applies only to the stream that the table has at start-up, and only if there is no checkpoint.
  StartAt from = StartAt::Start;
  // If false, it stops at the end, and waits for neither a table nor a server.
  bool follow = true;
  std::size_t batch_size = 100;
  // How long a batch that is not full waits for more.
  Duration batch_window{};
  // How long to wait before reading again from a shard that had nothing.
  Duration poll_interval = std::chrono::milliseconds(30);
  // If this is empty, no checkpoint is kept.
  std::string checkpoint_file;

  bool operator==(const ConsumerOptions&) const = default;
};

class Progress;
struct Endpoint;

// Gives the sink every change to the table: each stream after the one before, each shard after its
// parent. Returns at SIGINT or SIGTERM once the batches in hand are done, or at the end.
void consume(const ConsumerOptions& options, Sink& sink);

// The same, for one consumer among several: these arguments take the place of the options' endpoint
// and checkpoint file, and of the signals.
void consume(const ConsumerOptions& options, Sink& sink, const Endpoint& endpoint,
             Progress& progress, const std::stop_token& stop);

// The place that `options.from` means now, exact to the record however much later it is used. For
// `Latest` it takes a reading of the open shards. Throws Stopped.
Checkpoint exact_start(const ConsumerOptions& options, const Endpoint& endpoint,
                       const std::stop_token& stop);

}  // namespace freshet::client

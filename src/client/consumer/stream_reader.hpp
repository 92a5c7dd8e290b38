#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "base/mutex.hpp"
#include "client/consumer/context.hpp"
#include "client/consumer/shard_pump.hpp"
#include "client/consumer/stream_listing.hpp"

namespace freshet::client {

// Iterators to start from, by shard id.
using ShardIterators = std::map<std::string, std::string>;

// Reads the checkpoint's stream: a thread for each shard, started once its parent is finished.
class StreamReader {
 public:
  enum class Outcome { Ended, CaughtUp, Gone };

  StreamReader(ConsumerContext& context, ApiClient& api, ShardIterators first_iterators,
               std::stop_token stop);
  ~StreamReader();

  // Returns when the stream ends or is gone or, without `follow`, has no more records for now.
  // Throws Stopped if a stop is requested, and rethrows whatever ends a shard's thread.
  Outcome run();

 private:
  struct Report {
    Shard shard;
    ShardPump::Outcome outcome;
    std::exception_ptr failure;
  };

  bool refresh_listing();
  void start_readable_shards();
  void start(const Checkpoint& checkpoint, const Shard& shard);
  // Waits for shards' threads to end. Returns whether the listing may be out of date.
  bool await_reports();
  // Empty if no thread ends before the next listing is due, or if a stop is requested.
  std::vector<Report> take_reports();

  ConsumerContext& context_;
  ApiClient& api_;
  ShardIterators first_iterators_;
  std::stop_token stop_;
  StreamListing listing_;
  std::set<std::string> caught_up_;

  Mutex mutex_;
  std::condition_variable reported_;
  std::vector<Report> reports_ GUARDED_BY(mutex_);
  // Declared last, so that the threads are joined before what they use is destroyed.
  std::map<std::string, std::jthread> running_;
};

}  // namespace freshet::client

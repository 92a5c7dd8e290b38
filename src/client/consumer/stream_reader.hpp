#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "client/consumer/shard_pump.hpp"

namespace freshet::client {

// Iterators to start from, by shard id.
using ShardIterators = std::map<std::string, std::string>;

// Reads the checkpoint's stream: a thread for each shard, started once its parent is finished.
class StreamReader {
 public:
  enum class Outcome { Ended, CaughtUp, Gone };

  StreamReader(ConsumerContext&, ApiClient&, ShardIterators, std::stop_token);
  ~StreamReader();

  Outcome run();

 private:
  struct Report {
    Shard shard;
    ShardPump::Outcome outcome;
    std::exception_ptr failure;
  };

  bool refresh_listing();
  void start_readable_shards();
  void start(const Checkpoint&, const Shard&);
  // Returns whether the listing may be out of date.
  bool await_reports();

  ConsumerContext& context_;
  ApiClient& api_;
  ShardIterators first_iterators_;
  std::stop_token stop_;
  StreamListing listing_;
  std::set<std::string> caught_up_;

  std::mutex mutex_;
  std::condition_variable_any reported_;
  std::vector<Report> reports_;
  std::map<std::string, std::jthread> running_;
};

}  // namespace freshet::client

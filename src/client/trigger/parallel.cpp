#include "client/trigger/parallel.hpp"

#include <algorithm>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/codec.hpp"
#include "base/mutex.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {
namespace {

// The records of one thread, and the place of each among the shard's.
struct Share {
  std::vector<Record> records;
  std::vector<std::size_t> places;
};

std::vector<Share> share_out(std::span<const Record> records, std::size_t count) {
  std::vector<Share> shares(count);
  for (std::size_t place = 0; const Record& record : records) {
    const Json parsed = parse_json(record.text).value();
    const Json& key = parsed.contains("kinesis") ? require_at(parsed, {"kinesis", "partitionKey"})
                                                 : require_at(parsed, {"dynamodb", "Keys"});
    Share& share = shares[crc32_of(json_text(key)) % count];
    share.records.push_back(record);
    share.places.push_back(place++);
  }
  std::erase_if(shares, [](const Share& share) { return share.records.empty(); });
  return shares;
}

// What the threads have achieved between them.
class Tally {
 public:
  Tally(std::span<const Record> records, const Sink::Acknowledge& acknowledge)
      : records_(records), acknowledge_(acknowledge), done_(records.size()) {}

  void mark_done(std::span<const std::size_t> places) {
    const Lock lock(mutex_);
    for (const std::size_t place : places) done_[place] = true;
    const std::size_t before = acknowledged_;
    while (acknowledged_ < done_.size() && done_[acknowledged_]) ++acknowledged_;
    if (acknowledged_ > before) acknowledge_(records_[acknowledged_ - 1]);
  }

  void note_failure(std::exception_ptr failure) {
    const Lock lock(mutex_);
    if (!first_failure_) first_failure_ = std::move(failure);
  }

  bool has_failed() {
    const Lock lock(mutex_);
    return first_failure_ != nullptr;
  }

  void rethrow_failure() {
    const Lock lock(mutex_);
    if (first_failure_) std::rethrow_exception(first_failure_);
  }

 private:
  const std::span<const Record> records_;
  const Sink::Acknowledge& acknowledge_;
  Mutex mutex_;
  std::vector<bool> done_ GUARDED_BY(mutex_);
  std::size_t acknowledged_ GUARDED_BY(mutex_) = 0;
  std::exception_ptr first_failure_ GUARDED_BY(mutex_);
};

}  // namespace

void ParallelDelivery::run(std::span<const Record> records, const Sink::Acknowledge& acknowledge,
                           const std::stop_token& stop) const {
  Tally tally(records, acknowledge);
  std::stop_source stop_all;
  const std::stop_callback pass_on(stop, [&] { stop_all.request_stop(); });

  const auto deliver_share = [&](const Share& share) {
    const auto mark_done = [&](const Record& last) {
      tally.mark_done(std::span(share.places).first(&last - share.records.data() + 1));
    };
    try {
      for (std::span rest(share.records); !rest.empty() && !tally.has_failed();) {
        const auto batch = rest.first(std::min(batch_size, rest.size()));
        deliver(batch, mark_done, stop_all.get_token());
        rest = rest.subspan(batch.size());
      }
    } catch (...) {
      tally.note_failure(std::current_exception());
      stop_all.request_stop();
    }
  };
  std::vector<std::jthread> running;
  running.reserve(threads);
  for (Share& share : share_out(records, threads)) {
    running.emplace_back(deliver_share, std::move(share));
  }
  running.clear();
  tally.rethrow_failure();
}

}  // namespace freshet::client

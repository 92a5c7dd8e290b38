#include "client/copy/item_writer.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <future>
#include <vector>

#include <nlohmann/json.hpp>

#include "client/waiting.hpp"

namespace freshet::client {
namespace {

constexpr std::size_t connection_count = 8;
constexpr std::size_t items_per_batch = 25;

void write_batch(ApiClient& api, std::string_view table, std::span<const Json> items,
                 const std::stop_token& stop) {
  Json request;
  Json& puts = request["RequestItems"][table];
  for (const Json& item : items) puts.emplace_back()["PutRequest"]["Item"] = item;
  for (Backoff backoff(std::chrono::seconds(2));; pause(backoff.next(), stop)) {
    const Json answer = api.call("BatchWriteItem", request);
    const Json* left = find_at(answer, {"UnprocessedItems", table});
    if (left == nullptr || left->empty()) return;
    puts = *left;
  }
}

}  // namespace

ItemWriter::ItemWriter(const Endpoint& endpoint, const RetryPolicy& retries,
                       const std::stop_token& stop)
    : stop_(stop) {
  while (connections_.size() < connection_count) connections_.emplace_back(endpoint, retries, stop);
}

void ItemWriter::write(std::string_view table, std::span<const Json> items) {
  std::atomic<std::size_t> next = 0;
  const auto write_batches = [&](ApiClient& api) {
    for (std::size_t at = 0; (at = next.fetch_add(items_per_batch)) < items.size();) {
      write_batch(api, table, items.subspan(at, std::min(items_per_batch, items.size() - at)),
                  stop_);
    }
  };
  std::vector<std::future<void>> writers;
  writers.reserve(connections_.size());
  for (ApiClient& api : connections_) {
    writers.push_back(std::async(std::launch::async, write_batches, std::ref(api)));
  }
  for (auto& writer : writers) writer.get();
}

}  // namespace freshet::client

#include "client/copy/item_writer.hpp"

#include <algorithm>
#include <future>
#include <vector>

#include "client/sdk/json_path.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

constexpr std::size_t connection_count = 8;
constexpr std::size_t items_per_batch = 25;

std::string put_requests(std::string_view table, std::span<const JsonView> items) {
  return json_object([&](JsonWriter& out) {
    out.array(table, [&] {
      for (const JsonView item : items) {
        out.object([&] { out.object("PutRequest", [&] { out.key("Item").copy(item); }); });
      }
    });
  });
}

void write_batch(ApiClient& api, std::string_view table, std::span<const JsonView> items,
                 const std::stop_token& stop) {
  std::string requests = put_requests(table, items);
  for (Backoff backoff(std::chrono::seconds(2));; pause(backoff.next(), stop)) {
    const JsonDocument answer =
        api.call("BatchWriteItem", [&](JsonWriter& out) { out.raw("RequestItems", requests); });
    const auto left = find_at(answer.root(), {"UnprocessedItems", table});
    if (!left || left->empty()) return;
    requests = json_object([&](JsonWriter& out) { out.key(table).copy(*left); });
  }
}

}  // namespace

ItemWriter::ItemWriter(const Endpoint& endpoint, const RetryPolicy& retries,
                       const std::stop_token& stop)
    : stop_(stop) {
  while (connections_.size() < connection_count) connections_.emplace_back(endpoint, retries, stop);
}

void ItemWriter::write(std::string_view table, std::span<const JsonView> items) {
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

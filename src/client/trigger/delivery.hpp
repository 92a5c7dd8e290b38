#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "base/time.hpp"
#include "client/consumer/sink.hpp"
#include "client/trigger/invocation.hpp"

namespace freshet::client {

struct DeliveryRules {
  // Nullopt means no limit.
  std::optional<int> max_retries;
  // Whether to halve a failed batch. Halving uses up no retry.
  bool bisect = false;
};

// Delivers records to a function, in order, by the rules of Lambda's event source mappings.
struct Delivery {
  Function& function;
  DeliveryRules rules;
  // Receives a line about each failure and what happens next.
  std::function<void(std::string_view line)> report;
  // Runs before each call that follows a failure. It may throw to abandon the delivery.
  std::function<void(Duration delay)> wait;
  // Receives the records whose retries are used up, before they are acknowledged.
  std::function<void(std::span<const Record> records, int invocations)> give_up;
  Sink::Acknowledge acknowledge;

  // Returns once every record is acknowledged.
  void run(std::span<const Record> records) const;

 private:
  Invocation invoke_once_reachable(std::span<const Record> records) const;
};

}  // namespace freshet::client

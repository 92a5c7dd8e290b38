#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "client/trigger/invocation.hpp"

namespace freshet::client {

struct DeliveryRules {
  // Nullopt for no limit.
  std::optional<int> max_retries;
  // Halves a failed batch, which uses no retry.
  bool bisect = false;
};

// Sees records through a function, in order, by the rules of Lambda's event source mappings.
struct Delivery {
  Function& function;
  DeliveryRules rules;
  // Hears of each failure and what follows from it.
  std::function<void(std::string_view)> report;
  // Before each call after a failure. May throw to abandon the delivery.
  std::function<void(Duration)> wait;
  std::function<void(std::span<const Record>, int invocations)> give_up;
  Sink::Acknowledge acknowledge;

  void run(std::span<const Record>) const;

 private:
  Invocation invoke_once_reachable(std::span<const Record>) const;
};

}  // namespace freshet::client

#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "client/consumer/consumer.hpp"
#include "client/trigger/delivery.hpp"

namespace freshet::client {

struct TriggerOptions {
  ConsumerOptions consumer;
  // Exactly one of `url` and `command` must be set.
  std::string url;
  std::string command;
  // How long one call of the handler may take.
  Duration timeout = std::chrono::minutes(15);
  // A record is delivered if it matches any, or if there are none.
  std::vector<std::string> filters;
  DeliveryRules rules;
  std::string on_failure_file;
};

// Calls a handler with a table's changes, as Lambda would.
int run_trigger(const TriggerOptions& options);

}  // namespace freshet::client

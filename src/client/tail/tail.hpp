#pragma once

#include "client/consumer/consumer.hpp"

namespace freshet::client {

struct TailOptions {
  ConsumerOptions consumer{.from = StartAt::Latest};
  bool json = false;
};

// Prints a table's changes on standard output, one to a line.
int run_tail(const TailOptions& options);

}  // namespace freshet::client

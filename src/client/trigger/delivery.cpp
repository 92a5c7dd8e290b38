#include "client/trigger/delivery.hpp"

#include <chrono>
#include <string>

#include <fmt/format.h>

#include "client/trigger/lambda_event.hpp"
#include "client/waiting.hpp"

namespace freshet::client {

using namespace std::chrono_literals;

void Delivery::run(std::span<const Record> records) const {
  Backoff backoff(10s);
  for (int invocations = 1;; ++invocations) {
    const Verdict verdict = verdict_on(invoke_once_reachable(records), records);
    if (verdict.succeeded > 0) acknowledge(records[verdict.succeeded - 1]);
    records = records.subspan(verdict.succeeded);
    if (records.empty()) return;

    const auto tell = [&](std::string_view next_step) {
      report(
          fmt::format("{} from {} failed ({}); {}",
                      records.size() == 1 ? "1 record" : fmt::format("{} records", records.size()),
                      records.front().sequence_number, verdict.failure, next_step));
    };
    if (rules.bisect && records.size() > 1) {
      tell("halving the batch");
      const std::size_t half = records.size() / 2;
      for (const auto part : {records.first(half), records.subspan(half)}) {
        wait(0s);
        run(part);
      }
      return;
    }
    if (rules.max_retries && invocations > *rules.max_retries) {
      tell("giving up");
      give_up(records, invocations);
      acknowledge(records.back());
      return;
    }
    const Duration delay = backoff.next();
    tell(fmt::format("trying again in {:g}s", std::chrono::duration<double>(delay).count()));
    wait(delay);
  }
}

// As in Lambda, a function that could not be called has used none of the batch's retries.
Invocation Delivery::invoke_once_reachable(std::span<const Record> records) const {
  const std::string event = lambda_event(records);
  Invocation invocation = function.invoke(event);
  if (!invocation.reached) report(invocation.failure + "; waiting for the handler");
  for (Backoff backoff(1s); !invocation.reached; invocation = function.invoke(event)) {
    wait(backoff.next());
  }
  return invocation;
}

}  // namespace freshet::client

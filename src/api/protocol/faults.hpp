#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/protocol/call_scope.hpp"
#include "base/mutex.hpp"
#include "base/time.hpp"
#include "engine/schema/kinesis_settings.hpp"
#include "model/cancellation.hpp"
#include "model/error.hpp"

namespace freshet::api {

// What a test has asked to go wrong, and with which calls.
struct Fault {
  // Throws the error, in the shape that AWS would give it for a call of that many actions.
  [[noreturn]] void throw_error(std::size_t actions) const;

  // Sets `is_left_out` in the entries of a batch that it leaves unprocessed, which are the last.
  template <class Entry>
  void leave_out(std::vector<Entry>& entries) const {
    std::size_t left = unprocessed;
    for (auto entry = entries.rbegin(); entry != entries.rend() && left != 0; ++entry) {
      entry->is_left_out = table.empty() || entry->table.text() == table;
      if (entry->is_left_out) --left;
    }
  }

  // For each of these two, empty matches any.
  std::vector<std::string_view> operations;
  std::string table;

  Duration delay{0};
  std::optional<ErrorCode> error;
  std::vector<CancellationReason> reasons;
  bool disconnects = false;
  // Whether the call is carried out before the delay, the error and the disconnection.
  bool after_commit = false;
  std::size_t unprocessed = 0;
  engine::Misdelivery misdelivery = engine::Misdelivery::None;
  // Such a fault waits in a queue of its own, so that it combines with the others.
  bool empties_page = false;
};

// The faults that tests have asked for, by account, oldest first. Safe to share between threads.
class Faults {
 public:
  static constexpr std::size_t max_pending = 10'000;
  static constexpr std::size_t max_pending_per_account = 100;

  struct Pending {
    std::string account;
    Fault fault;
    std::int64_t remaining;
  };

  // Throws LimitExceeded if too many are pending.
  void add(const std::string& account, Fault fault, std::int64_t calls);
  void clear(const std::string& account);
  std::vector<Pending> pending_for(const std::string& account);

  // These use up what they return. While nothing is pending they take no lock.
  std::optional<Fault> take(const std::string& account, std::string_view operation,
                            JsonView request);
  bool take_empty_page(const std::string& account, JsonView request);

 private:
  bool has_any_for(const std::string& account);
  std::optional<Fault> take(const std::string& account, std::string_view operation,
                            JsonView request, bool empties_page);

  // Whether any fault is pending, for callers that hold no lock.
  std::atomic<bool> any_ = false;
  Mutex mutex_;
  std::vector<Pending> pending_ GUARDED_BY(mutex_);
};

}  // namespace freshet::api

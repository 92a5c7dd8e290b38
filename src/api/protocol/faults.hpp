#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.hpp"
#include "base/time.hpp"
#include "model/error.hpp"

namespace freshet::api {

// What happens to a call before it is served: it waits, and then fails if there is an error.
struct Fault {
  std::optional<ErrorCode> error;
  Duration delay{0};
};

// The faults that tests have asked for, by account, oldest first. Safe to share between threads.
class Faults {
 public:
  static constexpr std::size_t max_pending = 10'000;
  static constexpr std::size_t max_pending_per_account = 100;

  // An empty `operation` matches all. Both throw LimitExceeded if too many are pending.
  void add(const std::string& account, std::string_view operation, Fault fault, std::int64_t calls);
  void add_empty_pages(const std::string& account, std::int64_t pages);
  void clear(const std::string& account);

  // These use up what they return. While nothing is pending they take no lock.
  std::optional<Fault> take(const std::string& account, std::string_view operation);
  bool take_empty_page(const std::string& account);

 private:
  enum class Kind { Call, EmptyPage };

  struct Pending {
    std::string account;
    Kind kind;
    std::string operation;
    Fault fault;
    std::int64_t remaining;
  };

  void add(Pending pending);
  std::optional<Fault> take(const std::string& account, Kind kind, std::string_view operation);

  // Whether any fault is pending, for callers that hold no lock.
  std::atomic<bool> any_ = false;
  Mutex mutex_;
  std::vector<Pending> pending_ GUARDED_BY(mutex_);
};

}  // namespace freshet::api

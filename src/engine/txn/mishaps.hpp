#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/mutex.hpp"
#include "base/time.hpp"

namespace freshet::engine {

enum class Mishap { StaleRead, UnprocessedEntries, EmptyPage, Conflict, Split, Misdelivery };

// Decides what goes wrong under --realistic. Each account counts its chances of each mishap apart,
// so neither another client nor a poll of another kind can change a run. Safe to share between
// threads.
class Mishaps {
 public:
  // A stale read misses only a write that is younger than this.
  static constexpr Duration longest_lag = std::chrono::seconds(1);
  static constexpr Duration control_plane_delay = std::chrono::milliseconds(500);

  // Without a seed, nothing ever strikes.
  explicit Mishaps(std::optional<std::uint32_t> seed) : seed_(seed) {}

  // If the mishap strikes this time, gives a random number with which to pick its victim.
  std::optional<std::uint32_t> strikes(const std::string& account, Mishap mishap) {
    return seed_ ? draw(account, mishap) : std::nullopt;
  }
  // Starts the account's run again from its first draw.
  void restart(const std::string& account);

  // The positions of the entries that a batch of that size leaves undone: none, or up to half.
  std::vector<std::size_t> unprocessed_entries(const std::string& account, std::size_t entries);
  // May cancel a transaction of that many actions, as if another had held one of its items.
  void risk_conflict(const std::string& account, std::size_t actions);

 private:
  static constexpr std::size_t kinds = 6;
  static constexpr std::size_t max_accounts = 10'000;

  std::optional<std::uint32_t> draw(const std::string& account, Mishap mishap);

  const std::optional<std::uint32_t> seed_;
  Mutex mutex_;
  std::map<std::string, std::array<std::uint32_t, kinds>> draws_ GUARDED_BY(mutex_);
};

}  // namespace freshet::engine

#include "server/journal/journal.hpp"

#include <utility>

namespace freshet::server {

void Journal::add(const std::string& account, JournalEntry entry, const engine::Touches& touches) {
  auto shared = std::make_shared<const JournalEntry>(std::move(entry));
  const std::size_t entry_bytes = shared->size_bytes();
  const Lock lock(mutex_);
  const auto [found, is_new] = accounts_.try_emplace(account);
  Account& own = found->second;
  if (!is_new) bytes_ -= own.size_bytes();
  own.last_used = ++calls_;
  own.totals.add(*shared, touches);
  own.entry_bytes += entry_bytes;
  own.entries.push_back(std::move(shared));
  for (; own.entry_bytes > max_account_bytes; ++own.first) {
    own.entry_bytes -= own.entries.front()->size_bytes();
    own.entries.pop_front();
  }
  bytes_ += own.size_bytes();
  if (bytes_ > max_bytes) forget_idle_accounts();
}

Journal::Excerpt Journal::entries_from(const std::string& account, std::uint64_t number) {
  const Lock lock(mutex_);
  const auto found = accounts_.find(account);
  if (found == accounts_.end()) return {};
  const Account& own = found->second;
  if (number < own.first || number > own.first + own.entries.size()) number = own.first;
  const auto skipped = static_cast<std::ptrdiff_t>(number - own.first);
  return {{own.entries.begin() + skipped, own.entries.end()}, number};
}

Totals Journal::totals(const std::string& account) {
  const Lock lock(mutex_);
  const auto found = accounts_.find(account);
  return found == accounts_.end() ? Totals() : found->second.totals;
}

void Journal::clear(const std::string& account) {
  const Lock lock(mutex_);
  const auto found = accounts_.find(account);
  if (found == accounts_.end()) return;
  Account& own = found->second;
  bytes_ -= own.size_bytes();
  own = {.first = own.first + own.entries.size(), .last_used = own.last_used};
  bytes_ += own.size_bytes();
}

// It frees a quarter of the room at once, so that this sort is rare. Totals go only if dropping
// every entry is not enough.
void Journal::forget_idle_accounts() {
  constexpr std::size_t goal = max_bytes / 4 * 3;
  std::map<std::uint64_t, std::string> by_last_use;
  for (const auto& [account, own] : accounts_) by_last_use[own.last_used] = account;
  for (const auto& [last_used, account] : by_last_use) {
    if (bytes_ <= goal) return;
    Account& own = accounts_.at(account);
    bytes_ -= std::exchange(own.entry_bytes, 0);
    own.first += std::exchange(own.entries, {}).size();
  }
  for (const auto& [last_used, account] : by_last_use) {
    if (bytes_ <= goal) return;
    bytes_ -= accounts_.at(account).size_bytes();
    accounts_.erase(account);
  }
}

}  // namespace freshet::server

#include "engine/txn/mishaps.hpp"

#include <random>

#include "model/cancellation.hpp"

namespace freshet::engine {

void Mishaps::restart(const std::string& account) {
  const Lock lock(mutex_);
  draws_.erase(account);
}

std::vector<std::size_t> Mishaps::unprocessed_entries(const std::string& account,
                                                      std::size_t entries) {
  std::vector<std::size_t> positions;
  const auto number = entries < 2 ? std::nullopt : strikes(account, Mishap::UnprocessedEntries);
  if (!number) return positions;
  const std::size_t count = 1 + *number / entries % (entries / 2);
  while (positions.size() < count) positions.push_back((*number + positions.size()) % entries);
  return positions;
}

void Mishaps::risk_conflict(const std::string& account, std::size_t actions) {
  const auto number = strikes(account, Mishap::Conflict);
  if (!number) return;
  std::vector<CancellationReason> reasons(actions);
  reasons[*number % actions] = CancellationReason::named("TransactionConflict").value();
  reasons[*number % actions].explanation = "--realistic made up a conflict";
  throw TransactionCancelled(std::move(reasons));
}

std::optional<std::uint32_t> Mishaps::draw(const std::string& account, Mishap mishap) {
  // In the order of Mishap.
  constexpr std::array<std::uint32_t, kinds> one_in = {2, 3, 3, 8, 100, 5};
  const auto kind = static_cast<std::uint32_t>(mishap);

  const Lock lock(mutex_);
  if (draws_.size() == max_accounts && !draws_.contains(account)) draws_.clear();
  // The standard fixes what seed_seq gives, so a seed means the same on every platform.
  std::array<std::uint32_t, 4> numbers{};
  std::seed_seq{*seed_, kind, draws_[account].at(kind)++}.generate(numbers.begin(), numbers.end());
  return numbers[0] % one_in.at(kind) == 0 ? std::optional(numbers[1]) : std::nullopt;
}

}  // namespace freshet::engine

#include "api/protocol/faults.hpp"

#include <algorithm>

namespace freshet::api {

void Faults::add(const std::string& account, std::string_view operation, Fault fault,
                 std::int64_t calls) {
  add({account, Kind::Call, std::string(operation), fault, calls});
}

void Faults::add_empty_pages(const std::string& account, std::int64_t pages) {
  add({.account = account, .kind = Kind::EmptyPage, .remaining = pages});
}

void Faults::clear(const std::string& account) {
  const Lock lock(mutex_);
  std::erase_if(pending_, [&](const Pending& pending) { return pending.account == account; });
  any_ = !pending_.empty();
}

std::optional<Fault> Faults::take(const std::string& account, std::string_view operation) {
  return take(account, Kind::Call, operation);
}

bool Faults::take_empty_page(const std::string& account) {
  return take(account, Kind::EmptyPage, {}).has_value();
}

void Faults::add(Pending pending) {
  const Lock lock(mutex_);
  const std::size_t own = std::ranges::count(pending_, pending.account, &Pending::account);
  if (own >= max_pending_per_account || pending_.size() >= max_pending) {
    throw ApiError(ErrorCode::LimitExceeded, "Too many faults are pending; send {} to clear yours");
  }
  pending_.push_back(std::move(pending));
  any_ = true;
}

std::optional<Fault> Faults::take(const std::string& account, Kind kind,
                                  std::string_view operation) {
  if (!any_) return std::nullopt;
  const Lock lock(mutex_);
  const auto match = std::ranges::find_if(pending_, [&](const Pending& pending) {
    return pending.kind == kind && pending.account == account &&
           (pending.operation.empty() || pending.operation == operation);
  });
  if (match == pending_.end()) return std::nullopt;
  const Fault fault = match->fault;
  if (--match->remaining == 0) pending_.erase(match);
  any_ = !pending_.empty();
  return fault;
}

}  // namespace freshet::api

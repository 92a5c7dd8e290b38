#include "api/protocol/faults.hpp"

#include <algorithm>
#include <iterator>

#include "api/protocol/operation.hpp"

namespace freshet::api {
namespace {

bool is_blamed(const CancellationReason& reason) { return reason.code != "None"; }

// A list that is too short is filled with None. One that is too long is cut, but still blames some
// action.
std::vector<CancellationReason> one_for_each(std::size_t actions,
                                             std::vector<CancellationReason> reasons) {
  if (reasons.empty()) reasons.push_back(CancellationReason::named("TransactionConflict").value());
  const CancellationReason first_blamed = *std::ranges::find_if(reasons, is_blamed);
  reasons.resize(std::max<std::size_t>(actions, 1));
  if (std::ranges::none_of(reasons, is_blamed)) reasons.back() = first_blamed;
  return reasons;
}

bool applies(const Fault& fault, std::string_view operation, const CallScope& scope) {
  const bool needs_write = fault.after_commit || fault.misdelivery != engine::Misdelivery::None;
  return (fault.operations.empty() ||
          std::ranges::count(fault.operations, without_service(operation)) != 0) &&
         (fault.table.empty() || scope.touches(fault.table)) &&
         (!needs_write || !scope.has_action("PartiQLSelect"));
}

}  // namespace

void Fault::throw_error(std::size_t actions) const {
  if (error == ErrorCode::TransactionCanceled) {
    throw TransactionCancelled(one_for_each(actions, reasons));
  }
  throw ApiError(error.value(), "This error was injected through /_freshet/faults");
}

void Faults::add(const std::string& account, Fault fault, std::int64_t calls) {
  const Lock lock(mutex_);
  const std::size_t own = std::ranges::count(pending_, account, &Pending::account);
  if (own >= max_pending_per_account || pending_.size() >= max_pending) {
    throw ApiError(ErrorCode::LimitExceeded, "Too many faults are pending; send {} to clear yours");
  }
  pending_.push_back({account, std::move(fault), calls});
  any_ = true;
}

void Faults::clear(const std::string& account) {
  const Lock lock(mutex_);
  std::erase_if(pending_, [&](const Pending& pending) { return pending.account == account; });
  any_ = !pending_.empty();
}

std::optional<Fault> Faults::take(const std::string& account, std::string_view operation,
                                  JsonView request) {
  return take(account, operation, request, false);
}

bool Faults::take_empty_page(const std::string& account, JsonView request) {
  return take(account, "GetRecords", request, true).has_value();
}

std::vector<Faults::Pending> Faults::pending_for(const std::string& account) {
  std::vector<Pending> own;
  const Lock lock(mutex_);
  std::ranges::copy_if(pending_, std::back_inserter(own),
                       [&](const Pending& pending) { return pending.account == account; });
  return own;
}

bool Faults::has_any_for(const std::string& account) {
  if (!any_) return false;
  const Lock lock(mutex_);
  return std::ranges::count(pending_, account, &Pending::account) != 0;
}

std::optional<Fault> Faults::take(const std::string& account, std::string_view operation,
                                  JsonView request, bool empties_page) {
  if (!has_any_for(account)) return std::nullopt;
  const CallScope scope = CallScope::of(operation, request);

  const Lock lock(mutex_);
  const auto match = std::ranges::find_if(pending_, [&](const Pending& pending) {
    return pending.account == account && pending.fault.empties_page == empties_page &&
           applies(pending.fault, operation, scope);
  });
  if (match == pending_.end()) return std::nullopt;
  Fault fault = match->fault;
  if (--match->remaining == 0) pending_.erase(match);
  any_ = !pending_.empty();
  return fault;
}

}  // namespace freshet::api

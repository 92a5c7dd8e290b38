#pragma once

#include <optional>
#include <vector>

#include "model/error.hpp"

namespace freshet {

// One for each part of a transaction; nullopt where that part was sound.
using CancellationReasons = std::vector<std::optional<ApiError>>;

ApiError transaction_cancelled(const CancellationReasons&);

// Runs `step(position)` for each part of a request. A transaction goes on past an error of type
// `Reason`, so that its cancellation can give every part's.
template <class Reason, class Step>
void for_each_part(std::size_t count, bool is_transaction, const Step& step) {
  CancellationReasons reasons;
  for (std::size_t position = 0; position < count; ++position) {
    try {
      step(position);
    } catch (const Reason& reason) {
      if (!is_transaction) throw;
      reasons.resize(count);
      reasons[position] = reason;
    }
  }
  if (!reasons.empty()) throw transaction_cancelled(reasons);
}

// For a batch or transaction that names one item twice.
ApiError repeated_item(bool is_transaction);

inline constexpr std::size_t max_transaction_bytes = std::size_t{4} << 20;
// Throws if a transaction may not read or write that much.
void check_transaction_size(std::size_t bytes);

}  // namespace freshet

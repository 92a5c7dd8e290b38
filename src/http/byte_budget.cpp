#include "http/byte_budget.hpp"

#include <utility>

namespace freshet::http {
namespace {

constexpr std::size_t small_message_bytes = std::size_t{64} << 10;
// Handling a request takes up to this many times its size. A response takes only its own size, so
// it is charged that much less.
constexpr std::size_t memory_per_request_byte = 8;

}  // namespace

bool ByteBudget::Share::grow_to(std::size_t request_bytes) {
  if (request_bytes <= held_) return true;
  const std::size_t more = request_bytes - held_;
  const std::size_t headroom = request_bytes <= small_message_bytes ? budget_.capacity_ / 4 : 0;
  std::size_t used = budget_.used_.load();
  bool fits = false;
  do {
    fits = used + more <= budget_.capacity_ + headroom;
  } while (!budget_.used_.compare_exchange_weak(used, fits ? used + more : used - held_));
  held_ = fits ? request_bytes : 0;
  return fits;
}

void ByteBudget::Share::add_response(std::size_t response_bytes) {
  if (response_bytes <= small_message_bytes) return;
  const std::size_t more = response_bytes / memory_per_request_byte;
  held_ += more;
  budget_.used_ += more;
  held_for_response_ += more;
  budget_.used_by_responses_ += more;
}

void ByteBudget::Share::release() {
  if (held_ != 0) budget_.used_ -= std::exchange(held_, 0);
  if (held_for_response_ != 0) budget_.used_by_responses_ -= std::exchange(held_for_response_, 0);
}

}  // namespace freshet::http

#pragma once

#include "base/packing.hpp"
#include "base/time.hpp"

namespace freshet::engine {

// The value of an idempotency token's row.
struct TokenRow {
  static TokenRow decode(std::string_view bytes) {
    Unpacker in(bytes);
    return {.used_at = instant_at(in.take<std::int64_t>()), .fingerprint = Bytes(in.rest())};
  }

  Bytes encode() const {
    Bytes bytes;
    pack(bytes, micros_of(used_at));
    return bytes + fingerprint;
  }

  bool has_lapsed(Instant now) const { return used_at + std::chrono::minutes(10) < now; }

  Instant used_at;
  // Empty in a row that stands in for a damaged one, until that would have lapsed.
  Bytes fingerprint;
};

}  // namespace freshet::engine

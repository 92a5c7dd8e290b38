#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "base/codec.hpp"

namespace freshet::storage {

// With its scope, a key must fit PostgreSQL's index entries of 2,704 bytes.
inline constexpr std::size_t max_key_bytes = 2600;

// The least key above `key`.
inline Bytes key_after(Bytes key) { return std::move(key) + '\0'; }

// The least key above every key that begins with `prefix`.
Bytes prefix_end(Bytes prefix);

// The keys that are at least `from` and less than `to`, compared as unsigned bytes.
struct KeyRange {
  Bytes from;
  Bytes to;

  static KeyRange with_prefix(const Bytes& prefix) { return {prefix, prefix_end(prefix)}; }
  static KeyRange all() { return with_prefix({}); }

  bool contains(std::string_view key) const { return from <= key && key < to; }
  bool operator==(const KeyRange&) const = default;
};

}  // namespace freshet::storage

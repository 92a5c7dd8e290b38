#pragma once

#include <string_view>

#include "base/codec.hpp"
#include "model/value.hpp"

namespace freshet {

// An item as it is stored: its size, then its canonical JSON. Most reads splice that JSON into the
// response, and most writes only compare it, so neither parses it. That earns its place on the
// benchmark's row "Query of 100 items".
class StoredItem {
 public:
  static constexpr std::size_t max_size_bytes = std::size_t{400} * 1024;

  explicit StoredItem(const Item& item);
  static StoredItem from_row(Bytes row) { return {FromRow{}, std::move(row)}; }

  const Bytes& row() const { return row_; }
  std::string_view json() const { return std::string_view(row_).substr(size_width); }
  std::size_t size_bytes() const;
  Item parse() const;

  bool operator==(const StoredItem&) const = default;

 private:
  static constexpr std::size_t size_width = 4;

  struct FromRow {};
  StoredItem(FromRow, Bytes row) : row_(std::move(row)) {}

  Bytes row_;
};

}  // namespace freshet

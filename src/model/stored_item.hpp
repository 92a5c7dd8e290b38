#pragma once

#include <stdexcept>
#include <string>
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
  // Freshet's own limit. Only numbers such as 1E125, which are stored written out, can reach it.
  static constexpr std::size_t max_json_bytes = std::size_t{4} << 20;

  explicit StoredItem(const Item& item);
  static StoredItem from_row(Bytes row) { return {FromRow{}, std::move(row)}; }

  const Bytes& row() const { return row_; }
  std::string_view json() const { return std::string_view(row_).substr(size_width); }
  std::size_t size_bytes() const;
  Item parse() const;
  // Some of its attributes, given as JSON. They keep the whole's size, which is what was read.
  StoredItem part(std::string_view json) const {
    return from_row(row_.substr(0, size_width).append(json));
  }

  bool operator==(const StoredItem&) const = default;

 private:
  static constexpr std::size_t size_width = 4;

  struct FromRow {};
  StoredItem(FromRow, Bytes row) : row_(std::move(row)) {}

  Bytes row_;
};

// Stored JSON is not an item. Checksums leave only a fault in Freshet itself to cause this.
class UnreadableItem : public std::logic_error {
 public:
  UnreadableItem() : logic_error("a stored item cannot be parsed") {}
};

// Parses one value of a stored item. Throws UnreadableItem, and never an error meant for a client.
Value parse_stored_value(std::string_view json);

// An attribute's or member's name as stored JSON spells it, with its quotes.
std::string stored_name(std::string_view name);

}  // namespace freshet

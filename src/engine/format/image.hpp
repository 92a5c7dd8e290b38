#pragma once

#include <optional>

#include "engine/format/item_row.hpp"
#include "model/stored_item.hpp"

namespace freshet::engine {

// An item, or its absence, which is parsed only if something needs its attributes.
class Image {
 public:
  Image() = default;
  explicit Image(std::optional<Bytes> row) {
    if (row) stored_ = item_in(*std::move(row));
  }
  explicit Image(Item item) : stored_(item), parsed_(std::move(item)) {}
  // `item` must outlive this.
  Image(const StoredItem& stored, const Item& item) : stored_(stored), borrowed_(&item) {}

  explicit operator bool() const { return stored_.has_value(); }
  // Null if absent.
  const StoredItem* stored() const { return stored_ ? &*stored_ : nullptr; }
  std::size_t size_bytes() const { return stored_ ? stored_->size_bytes() : 0; }

  // Empty if absent.
  const Item& item() const {
    if (borrowed_ != nullptr) return *borrowed_;
    if (!parsed_) parsed_ = stored_ ? stored_->parse() : Item();
    return *parsed_;
  }

  bool operator==(const Image& other) const { return stored_ == other.stored_; }
  // A parsed item can take thirty times its size, and a request may hold a hundred. So this frees a
  // large one's attributes, which item() will parse again if they are needed.
  void shrink() {
    constexpr std::size_t large_bytes = std::size_t{32} << 10;
    if (size_bytes() > large_bytes) parsed_.reset();
  }

  std::optional<StoredItem> release() && {
    parsed_.reset();
    return std::move(stored_);
  }

 private:
  std::optional<StoredItem> stored_;
  mutable std::optional<Item> parsed_;
  const Item* borrowed_ = nullptr;
};

}  // namespace freshet::engine

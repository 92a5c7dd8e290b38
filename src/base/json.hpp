#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace freshet {

enum class JsonKind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

// Why text could not be parsed.
class JsonError : public std::runtime_error {
 public:
  enum class Cause { Malformed, TooDeep, TooManyValues };

  explicit JsonError(Cause cause)
      : std::runtime_error("the JSON is malformed, or past a limit"), cause_(cause) {}

  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

class JsonView;

// Parsed JSON as one flat array of nodes and one buffer of text: a tree of separately allocated
// nodes would cost more to build than the rest of a GetItem.
class JsonDocument {
 public:
  // An item may have 32 levels, which are 64 in JSON. This is far more, so that an item that is too
  // deep is parsed, and gets DynamoDB's own message.
  static constexpr std::size_t max_depth = 256;
  // A 16 MB request made of the smallest attribute values has about 3.4 million.
  static constexpr std::size_t max_nodes = 3'500'000;

  // Throws JsonError.
  explicit JsonDocument(std::string_view text);

  JsonView root() const&;
  JsonView root() const&& = delete;

 private:
  friend class JsonView;
  class Builder;

  // A node's key and then its text lie together in `text_`. Its descendants follow it in `nodes_`.
  struct Node {
    std::uint32_t key_begin;
    std::uint32_t text_begin;
    std::uint32_t text_end;
    std::uint32_t next : 24;
    JsonKind kind : 8;
  };

  std::vector<Node> nodes_;
  std::string text_;
};

// One value within a document, which must outlive it. Iterates over its elements or members.
class JsonView {
 public:
  class Iterator {
   public:
    using value_type = JsonView;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const JsonDocument* document, std::uint32_t index)
        : document_(document), index_(index) {}

    JsonView operator*() const { return {document_, index_}; }
    Iterator& operator++() {
      index_ = (**this).node().next;
      return *this;
    }
    Iterator operator++(int) {
      Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const JsonDocument* document_ = nullptr;
    std::uint32_t index_ = 0;
  };

  JsonKind kind() const { return node().kind; }
  bool is(JsonKind expected) const { return kind() == expected; }

  // The name that this value has in its object; empty in an array.
  std::string_view key() const { return slice(node().key_begin, node().text_begin); }
  // A string's content, a number's spelling, "true" or "false"; empty for other kinds.
  std::string_view text() const { return slice(node().text_begin, node().text_end); }
  bool is_true() const { return is(JsonKind::Boolean) && text() == "true"; }
  // Nullopt unless this is a number that fits the type.
  std::optional<std::int64_t> integer() const;
  std::optional<double> real() const;

  Iterator begin() const { return {document_, index_ + 1}; }
  Iterator end() const { return {document_, node().next}; }
  bool empty() const { return begin() == end(); }
  // Counts the elements or members, one by one.
  std::size_t size() const;
  // The last member of that name. AWS takes a null member for an absent one, and so does this.
  std::optional<JsonView> find(std::string_view name) const;

 private:
  friend class JsonDocument;
  JsonView(const JsonDocument* document, std::uint32_t index)
      : document_(document), index_(index) {}

  const JsonDocument::Node& node() const { return document_->nodes_[index_]; }
  std::string_view slice(std::uint32_t begin, std::uint32_t end) const {
    return {document_->text_.data() + begin, end - begin};
  }

  const JsonDocument* document_;
  std::uint32_t index_;
};

inline JsonView JsonDocument::root() const& { return {this, 0}; }

}  // namespace freshet

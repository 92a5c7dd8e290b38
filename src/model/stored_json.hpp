#pragma once

#include <cstddef>
#include <string_view>

#include "model/stored_item.hpp"

namespace freshet {

// Steps through an item's canonical JSON, in which every value is {"TYPE":content} and there is no
// white space. It never reads outside the text, and throws UnreadableItem if that ends too soon.
class StoredJsonCursor {
 public:
  explicit StoredJsonCursor(std::string_view json) : json_(json) {}

  char peek(std::size_t ahead = 0) const {
    if (at_ + ahead >= json_.size()) throw UnreadableItem();
    return json_[at_ + ahead];
  }

  // At the start of a map or list, or after one of its entries: moves to the next entry and returns
  // true, or else moves past the end.
  bool next_entry() {
    const char mark = peek();
    ++at_;
    if (mark == ',') return true;
    if (closes(mark)) return false;
    if (!closes(peek())) return true;
    ++at_;
    return false;
  }

  // Returns a member's name with its quotes, and moves on to its value.
  std::string_view take_name() {
    const std::size_t begin = at_;
    skip_string();
    return json_.substr(begin, at_++ - begin);
  }

  bool is_at_map_or_list() const { return peek(2) == 'M' || peek(2) == 'L'; }

  // Returns a value's beginning, such as {"M":, and moves on to its content.
  std::string_view take_type() {
    const std::size_t begin = at_;
    for (at_ += 4; peek() != ':';) ++at_;
    return json_.substr(begin, ++at_ - begin);
  }

  // Moves from the end of a value's content to the end of the value.
  void leave_value() { ++at_; }

  std::string_view take_value() {
    const std::size_t begin = at_;
    skip_value();
    return json_.substr(begin, at_ - begin);
  }

 private:
  static bool closes(char mark) { return mark == '}' || mark == ']'; }

  void skip_string() {
    for (bool is_escaped = true; is_escaped;) {
      at_ = json_.find('"', at_ + 1);
      if (at_ == std::string_view::npos) throw UnreadableItem();
      is_escaped = json_[at_ - 1] == '\\' && (at_ - json_.find_last_not_of('\\', at_ - 1)) % 2 == 0;
    }
    ++at_;
  }

  void skip_value() {
    take_type();
    if (peek() == '"') {
      skip_string();
    } else {
      skip_other_content();
    }
    leave_value();
  }

  void skip_other_content() {
    if (peek() == '{') {
      while (next_entry()) {
        take_name();
        skip_value();
      }
    } else if (peek() == '[') {
      if (leap_over_list()) return;
      // A set holds strings, and a list holds values.
      while (next_entry()) peek() == '"' ? skip_string() : skip_value();
    } else {
      while (peek() != '}') ++at_;
    }
  }

  // A list ends at the next ']', unless that is inside a string or an inner list. Returns false,
  // and stays, if it may be. The compiler vectorises this loop, which earns its place on the
  // benchmark's row "Query of 100 orders".
  bool leap_over_list() {
    const std::size_t end = json_.find(']', at_);
    if (end == std::string_view::npos) throw UnreadableItem();
    unsigned char is_in_string = 0;
    unsigned char is_unclear = 0;
    for (const char each : json_.substr(at_ + 1, end - at_)) {
      is_in_string ^= each == '"' ? 1 : 0;
      is_unclear |= each == '[' || each == '\\' ? 1 : 0;
    }
    if (is_in_string != 0 || is_unclear != 0) return false;
    at_ = end + 1;
    return true;
  }

  std::string_view json_;
  std::size_t at_ = 0;
};

}  // namespace freshet

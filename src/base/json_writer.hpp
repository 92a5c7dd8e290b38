#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/time.hpp"

namespace freshet {

// Appends JSON to a string, so that stored JSON can be spliced in without being parsed.
// Calls with a name write a member of the enclosing object; calls without write a bare value.
class JsonWriter {
 public:
  JsonWriter() = default;
  // Writes after the given bytes, into their allocation.
  explicit JsonWriter(std::string prefix) : text_(std::move(prefix)) {}

  // The next bare value becomes the member of this name.
  JsonWriter& key(std::string_view name);

  // Bytes that are not UTF-8 become U+FFFD.
  void string(std::string_view value);
  void integer(std::int64_t value);
  void real(double value);
  void boolean(bool value) { raw(value ? "true" : "false"); }
  // Epoch seconds to the millisecond, as AWS spells them: 1.793723928E9.
  void timestamp(Instant value);
  void copy(JsonView value);
  // Text that is already JSON: a value or, within an object, one or more members.
  void raw(std::string_view json);

  template <class Body>
  void object(const Body& write_members) {
    enclose('{', write_members, '}');
  }
  template <class Body>
  void array(const Body& write_elements) {
    enclose('[', write_elements, ']');
  }

  void string(std::string_view name, std::string_view value) { key(name).string(value); }
  void integer(std::string_view name, std::int64_t value) { key(name).integer(value); }
  void real(std::string_view name, double value) { key(name).real(value); }
  void boolean(std::string_view name, bool value) { key(name).boolean(value); }
  void timestamp(std::string_view name, Instant value) { key(name).timestamp(value); }
  void raw(std::string_view name, std::string_view json) { key(name).raw(json); }

  template <class Body>
  void object(std::string_view name, const Body& write_members) {
    key(name).object(write_members);
  }
  template <class Body>
  void array(std::string_view name, const Body& write_elements) {
    key(name).array(write_elements);
  }

  void reserve(std::size_t more_bytes) { text_.reserve(text_.size() + more_bytes); }
  std::string take() && { return std::move(text_); }

 private:
  void separate() {
    if (after_value_) text_ += ',';
    after_value_ = true;
  }

  template <class Body>
  void enclose(char open, const Body& body, char close) {
    separate();
    text_ += open;
    after_value_ = false;
    body();
    text_ += close;
    after_value_ = true;
  }

  std::string text_;
  bool after_value_ = false;
};

// The text of the object whose members `write_members(JsonWriter&)` writes.
template <class Body>
std::string json_object(const Body& write_members) {
  JsonWriter out;
  out.object([&] { write_members(out); });
  return std::move(out).take();
}

}  // namespace freshet

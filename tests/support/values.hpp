#pragma once

#include <string>
#include <string_view>

#include "model/error.hpp"
#include "model/json_shape.hpp"
#include "model/value_json.hpp"

namespace freshet::testing {

inline Value value_from(std::string_view json) {
  const JsonDocument document = expect_json(json);
  return read_value(document.root());
}

inline Item item_from(std::string_view json) {
  const JsonDocument document = expect_json(json);
  return read_item(document.root());
}

inline std::string json_of(const Value& value) {
  JsonWriter out;
  write_value(out, value);
  return std::move(out).take();
}

inline std::string json_of(const Item& item) {
  JsonWriter out;
  write_item(out, item);
  return std::move(out).take();
}

// The message of the ValidationException that `act` throws. Any other code is put before its own.
template <class Act>
std::string refusal_of(const Act& act) {
  try {
    act();
  } catch (const ApiError& error) {
    if (error.code() == ErrorCode::Validation) return error.message();
    return std::string(name_of(error.code())) + ": " + error.message();
  }
  return "accepted";
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

// A row of a table of tests.
struct Case {
  std::string input;
  std::string expected;
};

}  // namespace freshet::testing

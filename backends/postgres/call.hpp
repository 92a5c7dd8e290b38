#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "postgres/bytea.hpp"

namespace freshet::postgres {

// Writes one EXECUTE of a prepared statement. Only SQL text can hold several statements for one
// round trip, so the arguments go in that text. Each is a number or a literal from append_bytea, so
// nothing that a user sends can be read as SQL.
class Call {
 public:
  // Calls with one `name` share a prepared statement, so `definition` must give them the same SQL.
  // It is called only if the connection has yet to prepare that statement.
  Call(std::string name, std::function<std::string()> definition);

  const std::string& name() const { return name_; }
  std::string definition() const { return definition_(); }

  // Each of these adds the next argument: an int8, a bytea, or an array of `element(row)` for each
  // of `rows`.
  void add_number(std::size_t number);
  void add_bytes(std::string_view bytes);

  template <class Rows, class Element>
  void add_number_array(const Rows& rows, const Element& element) {
    add_array("'{", rows, "}'", [&](const auto& row) { text_ += std::to_string(element(row)); });
  }

  template <class Rows, class Element>
  void add_bytes_array(const Rows& rows, const Element& element) {
    add_array("ARRAY[", rows, "]::bytea[]",
              [&](const auto& row) { append_bytea(text_, element(row)); });
  }

  // The whole statement, with a semicolon at its end.
  std::string text() &&;

 private:
  template <class Rows, class Write>
  void add_array(std::string_view open, const Rows& rows, std::string_view close,
                 const Write& write) {
    begin_argument();
    text_ += open;
    for (bool is_first = true; const auto& row : rows) {
      if (!std::exchange(is_first, false)) text_ += ',';
      write(row);
    }
    text_ += close;
  }

  void begin_argument();

  std::string name_;
  std::function<std::string()> definition_;
  std::string text_;
  bool has_arguments_ = false;
};

}  // namespace freshet::postgres

#include "http/message.hpp"

#include <algorithm>
#include <string>

namespace freshet::http {
namespace {

bool has_line_break(const Fields::value_type& field) {
  const std::string_view value = field.value();
  return value.find('\r') != std::string_view::npos || value.find('\n') != std::string_view::npos;
}

}  // namespace

std::optional<std::string_view> find_header(const Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  if (found == fields.end()) return std::nullopt;
  return found->value();
}

std::string_view header(const Fields& fields, std::string_view name) {
  return find_header(fields, name).value_or("");
}

std::string_view path(const Request& request) {
  const std::string_view target = request.target();
  return target.substr(0, target.find('?'));
}

std::string_view query(const Request& request) {
  const std::string_view target = request.target();
  return target.substr(std::min(path(request).size() + 1, target.size()));
}

void replace_line_breaks(Fields& fields) {
  if (std::ranges::none_of(fields, has_line_break)) return;
  const Fields original = fields;
  fields.clear();
  for (const auto& field : original) {
    std::string value(field.value());
    std::ranges::replace(value, '\r', ' ');
    std::ranges::replace(value, '\n', ' ');
    fields.insert(field.name_string(), value);
  }
}

}  // namespace freshet::http

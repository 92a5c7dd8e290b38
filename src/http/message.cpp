#include "http/message.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace freshet::http {
namespace {

constexpr std::string_view separator = ": ";

std::uint32_t size_of(std::string_view text) { return static_cast<std::uint32_t>(text.size()); }

}  // namespace

void Headers::add(std::string_view name, std::string_view value) {
  if (fields_.empty()) {
    text_.reserve(192);
    fields_.reserve(8);
  }
  fields_.push_back({size_of(text_), size_of(name), size_of(value)});
  text_.append(name).append(separator).append(value);
  if (value.find('\r') != std::string_view::npos || value.find('\n') != std::string_view::npos) {
    std::replace_if(
        text_.end() - std::ssize(value), text_.end(), [](char c) { return c == '\r' || c == '\n'; },
        ' ');
  }
  text_.append("\r\n");
}

void Headers::clear() {
  text_.clear();
  fields_.clear();
}

std::optional<std::string_view> Headers::find(std::string_view name) const {
  for (const Field& field : fields_) {
    const Header header = header_at(field);
    if (equals_ignoring_case(header.name, name)) return header.value;
  }
  return std::nullopt;
}

std::vector<Header> Headers::all() const {
  std::vector<Header> headers;
  headers.reserve(fields_.size());
  for (const Field& field : fields_) headers.push_back(header_at(field));
  return headers;
}

Header Headers::header_at(const Field& field) const {
  const char* name = text_.data() + field.begin;
  return {{name, field.name_size}, {name + field.name_size + separator.size(), field.value_size}};
}

std::string_view Request::query() const {
  return std::string_view(target).substr(std::min(path().size() + 1, target.size()));
}

}  // namespace freshet::http

#include "client/sdk/json_path.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "base/json_writer.hpp"
#include "model/error.hpp"

namespace freshet::client {

std::optional<JsonView> find_at(JsonView root, JsonPath path) {
  std::optional<JsonView> found = root;
  for (const std::string_view name : path) {
    if (found) found = found->find(name);
  }
  return found;
}

std::string_view text_at(JsonView root, JsonPath path) {
  const auto found = find_at(root, path);
  return found ? found->text() : "";
}

JsonView require_at(JsonView root, JsonPath path) {
  if (const auto found = find_at(root, path)) return *found;
  throw std::runtime_error(fmt::format("the server's answer has no {}", fmt::join(path, ".")));
}

std::optional<JsonDocument> parse_if_json(std::string_view text) {
  try {
    return JsonDocument(text);
  } catch (const JsonError&) {
    return std::nullopt;
  }
}

std::string json_text(JsonView value) {
  JsonWriter out;
  out.copy(value);
  return std::move(out).take();
}

}  // namespace freshet::client

#include "api/items/fingerprint.hpp"

#include <algorithm>
#include <vector>

#include "base/json_writer.hpp"

namespace freshet::api {
namespace {

void write_sorted(JsonWriter& out, JsonView value) {
  if (value.is(JsonKind::Array)) {
    out.array([&] {
      for (const JsonView element : value) write_sorted(out, element);
    });
  } else if (value.is(JsonKind::Object)) {
    std::vector<JsonView> members;
    for (const JsonView member : value) {
      if (!member.is(JsonKind::Null)) members.push_back(member);
    }
    std::ranges::sort(members, {}, &JsonView::key);
    out.object([&] {
      for (const JsonView member : members) write_sorted(out.key(member.key()), member);
    });
  } else {
    out.copy(value);
  }
}

}  // namespace

Bytes fingerprint_of(const Fields& in, std::initializer_list<std::string_view> members) {
  return sha256_of(json_object([&](JsonWriter& out) {
    for (const std::string_view name : members) {
      if (const auto value = in.json().find(name)) write_sorted(out.key(name), *value);
    }
  }));
}

Bytes fingerprint_of(const Fields& in) {
  JsonWriter out;
  write_sorted(out, in.json());
  return sha256_of(std::move(out).take());
}

std::optional<engine::IdempotencyToken> read_token(const Fields& in, std::string_view actions) {
  const auto text = in.optional_string("ClientRequestToken", {.min = 1, .max = 36});
  if (!text) return std::nullopt;
  return engine::IdempotencyToken{std::string(*text), fingerprint_of(in, {actions})};
}

}  // namespace freshet::api

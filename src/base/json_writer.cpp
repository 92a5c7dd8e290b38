#include "base/json_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace freshet {
namespace {

// Such text needs no escaping. Copying it earns its place on the benchmark's GetRecords row.
constexpr auto is_plain_ascii = [] {
  std::array<bool, 256> plain{};
  for (std::size_t byte = 0x20; byte < 0x80; ++byte) plain[byte] = byte != '"' && byte != '\\';
  return plain;
}();

// Stored items are compared byte for byte, and have always spelt a line break \u000a. So the short
// escapes that nlohmann/json prefers, such as \n, are written out.
void append_with_long_escapes(std::string& out, std::string_view json) {
  constexpr std::string_view letters = "bfnrt";
  constexpr std::array<std::string_view, 5> spellings{"u0008", "u000c", "u000a", "u000d", "u0009"};
  for (std::size_t at = json.find('\\'); at != std::string_view::npos; at = json.find('\\')) {
    const std::size_t letter = letters.find(json[at + 1]);
    out += json.substr(0, at + 1);
    out += letter == std::string_view::npos ? json.substr(at + 1, 1) : spellings.at(letter);
    json.remove_prefix(at + 2);
  }
  out += json;
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  text_ += ':';
  after_value_ = false;
  return *this;
}

void JsonWriter::string(std::string_view value) {
  separate();
  if (std::ranges::all_of(value, [](unsigned char byte) { return is_plain_ascii[byte]; })) {
    text_ += '"';
    text_ += value;
    text_ += '"';
  } else {
    using nlohmann::json;
    append_with_long_escapes(text_,
                             json(value).dump(-1, ' ', false, json::error_handler_t::replace));
  }
}

void JsonWriter::integer(std::int64_t value) {
  std::array<char, 20> digits{};
  raw({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

void JsonWriter::real(double value) {
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  raw(text);
}

void JsonWriter::timestamp(Instant value) {
  const std::int64_t millis = micros_of(value) / 1000;
  if (millis < 1000) {
    integer(millis / 1000);
    return;
  }
  std::array<char, 20> buffer{};
  const std::string_view digits(buffer.data(),
                                std::to_chars(buffer.begin(), buffer.end(), millis).ptr);
  raw(digits.substr(0, 1));
  text_ += '.';
  text_ += digits.substr(1, std::max<std::size_t>(digits.find_last_not_of('0'), 1));
  text_ += 'E';
  text_ += std::to_string(digits.size() - 4);
}

void JsonWriter::copy(JsonView value) {
  switch (value.kind()) {
    case JsonKind::Null:
      raw("null");
      break;
    case JsonKind::Boolean:
    case JsonKind::Number:
      raw(value.text());
      break;
    case JsonKind::String:
      string(value.text());
      break;
    case JsonKind::Array:
      array([&] {
        for (const JsonView element : value) copy(element);
      });
      break;
    case JsonKind::Object:
      object([&] {
        for (const JsonView member : value) key(member.key()).copy(member);
      });
      break;
  }
}

void JsonWriter::raw(std::string_view json) {
  separate();
  text_ += json;
}

}  // namespace freshet

#include "base/json_writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <boost/nowide/utf/utf.hpp>
#include <fmt/core.h>

namespace freshet {
namespace {

constexpr auto is_plain_ascii = [] {
  std::array<bool, 256> plain{};
  for (std::size_t byte = 0x20; byte < 0x80; ++byte) plain[byte] = byte != '"' && byte != '\\';
  return plain;
}();

// Appends the character at `at`, which is not plain ASCII, and returns where the next begins.
const char* append_special(std::string& out, const char* at, const char* end) {
  const auto byte = static_cast<unsigned char>(*at);
  if (byte < 0x80) {
    out += byte < 0x20 ? fmt::format("\\u{:04x}", byte) : std::string{'\\', *at};
    return at + 1;
  }
  const char* next = at;
  if (boost::nowide::utf::is_valid_codepoint(
          boost::nowide::utf::utf_traits<char>::decode(next, end))) {
    out.append(at, next);
    return next;
  }
  out += "\uFFFD";
  return at + 1;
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
  text_ += '"';
  const char* const end = value.data() + value.size();
  for (const char* at = value.data(); at != end;) {
    const char* special =
        std::find_if(at, end, [](unsigned char byte) { return !is_plain_ascii[byte]; });
    text_.append(at, special - at);
    at = special == end ? end : append_special(text_, special, end);
  }
  text_ += '"';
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

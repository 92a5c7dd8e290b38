#include "client/tail/change_line.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/codec.hpp"
#include "base/printable.hpp"
#include "base/time.hpp"
#include "client/consumer/kinesis_source.hpp"
#include "client/consumer/shard_cursor.hpp"

namespace freshet::client {
namespace {

// The values are those of ANSI's escape sequences.
enum class Style { Bold = 1, Dim = 2, Red = 31, Green = 32, Yellow = 33 };

// A name is quoted if it could be mistaken for the line's own punctuation.
std::string name_text(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c >= 0x80; };
  if (!name.empty() && std::ranges::all_of(name, is_plain)) return std::string(name);
  return json_text(name);
}

std::string scalar_text(std::string_view type, const Json& value) {
  if (type == "S") return json_text(value);
  if (type == "B") return "b64" + json_text(value);
  return type == "NULL" ? "null" : text_at(value);
}

// Sets and maps are sorted, so that equal values have equal text.
std::string value_text(const Json& typed) {
  if (!typed.is_object() || typed.empty()) return json_text(typed);
  const std::string_view type = typed.begin().key();
  const Json& value = typed.front();
  if (!value.is_structured()) return scalar_text(type, value);

  std::vector<std::string> parts;
  for (const auto& [name, part] : value.items()) {
    if (type == "M") {
      parts.push_back(name_text(name) + ": " + value_text(part));
    } else {
      parts.push_back(type == "L" ? value_text(part) : scalar_text(type.substr(0, 1), part));
    }
  }
  if (type == "L") return fmt::format("[{}]", fmt::join(parts, ", "));
  std::ranges::sort(parts);
  return type == "M" ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                     : fmt::format("<<{}>>", fmt::join(parts, ", "));
}

// A value before and after the change. A side on which it is absent is null.
struct Versions {
  const Json* before = nullptr;
  const Json* after = nullptr;
};
using Attributes = std::map<std::string, Versions>;

Attributes attributes_of(const Versions& maps) {
  Attributes attributes;
  for (const auto side : {&Versions::before, &Versions::after}) {
    if (!(maps.*side)) continue;
    for (const auto& [name, value] : (maps.*side)->items()) attributes[name].*side = &value;
  }
  return attributes;
}

class Line {
 public:
  explicit Line(bool coloured) : coloured_(coloured) {}

  void add(std::string_view gap, Style style, std::string_view text) {
    text_ += gap;
    text_ += coloured_ ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), printable(text))
                       : printable(text);
  }

  void add_differences(const Attributes& attributes, const std::string& prefix) {
    for (const auto& [name, versions] : attributes) {
      const auto& [before, after] = versions;
      const std::string path = prefix + name_text(name);
      if (!before) {
        add("  ", Style::Green, fmt::format("+{}={}", path, value_text(*after)));
      } else if (!after) {
        add("  ", Style::Red, fmt::format("-{}={}", path, value_text(*before)));
      } else if (find_at(*before, {"M"}) && find_at(*after, {"M"})) {
        add_differences(attributes_of({find_at(*before, {"M"}), find_at(*after, {"M"})}),
                        path + '.');
      } else if (const auto was = value_text(*before), is = value_text(*after); was != is) {
        add("  ", Style::Yellow, fmt::format("{}: {} → {}", path, was, is));
      }
    }
  }

  // A MODIFY with only one image does not show what changed, so all of that image is printed.
  void add_image(std::string_view label, const Attributes& attributes) {
    add("  ", Style::Dim, label);
    for (const auto& [name, versions] : attributes) {
      const Json& value = versions.after ? *versions.after : *versions.before;
      add(" ", Style::Yellow, fmt::format("{}={}", name_text(name), value_text(value)));
    }
  }

  std::string take() && { return std::move(text_); }

 private:
  bool coloured_;
  std::string text_;
};

Style style_of(std::string_view event) {
  if (event == "INSERT") return Style::Green;
  return event == "REMOVE" ? Style::Red : Style::Yellow;
}

std::string time_text(const Json& record) {
  const std::string stamp = format_timestamp(creation_time_of(record));
  return stamp.substr(0, 10) + ' ' + stamp.substr(11, 8);
}

// Spells epoch seconds as GetRecords does, which is as Java does: 1.793723928E9.
std::string aws_spelling(double seconds) {
  std::array<char, 32> buffer{};
  const std::string text(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), seconds, std::chars_format::scientific).ptr);
  const std::size_t e = text.find('e');
  return fmt::format("{}{}E{}", text.substr(0, e), e == 1 ? ".0" : "",
                     std::stoi(text.substr(e + 1)));
}

}  // namespace

std::string change_line(const Json& record, bool coloured) {
  const std::string event = text_at(record, {"eventName"});
  const Versions images{find_at(record, {"dynamodb", "OldImage"}),
                        find_at(record, {"dynamodb", "NewImage"})};
  Attributes attributes = attributes_of(images);

  Line line(coloured);
  line.add("", Style::Dim, time_text(record));
  line.add(" ", style_of(event), event);
  const Json& keys = require_at(record, {"dynamodb", "Keys"});
  for (const auto& [name, value] : keys.items()) {
    line.add(" ", Style::Bold, fmt::format("{}={}", name_text(name), value_text(value)));
    attributes.erase(name);
  }
  if (find_at(record, {"userIdentity"})) line.add(" ", Style::Dim, "(expired)");
  if (event == "MODIFY" && (images.before == nullptr) != (images.after == nullptr)) {
    line.add_image(images.after ? "now" : "was", attributes);
  } else {
    line.add_differences(attributes, "");
  }
  return std::move(line).take();
}

std::string kinesis_line(const Json& record, bool coloured) {
  if (const std::optional<Json> change = change_in(record)) return change_line(*change, coloured);
  Line line(coloured);
  line.add("", Style::Dim, time_text(record));
  line.add(" ", Style::Bold, name_text(text_at(record, {"PartitionKey"})));
  line.add("  ", Style::Green, from_base64(text_at(record, {"Data"})).value_or(""));
  return std::move(line).take();
}

std::string json_line(const Json& record) {
  std::string line = json_text(record);
  // nlohmann/json cannot be told how to spell a number, so the time is respelled in its output.
  const Json& time = require_at(record, {"dynamodb", "ApproximateCreationDateTime"});
  if (time.is_number_float()) {
    const std::string label = R"("ApproximateCreationDateTime":)";
    boost::replace_first(line, label + time.dump(), label + aws_spelling(time.get<double>()));
  }
  return printable(line);
}

}  // namespace freshet::client

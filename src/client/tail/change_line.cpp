#include "client/tail/change_line.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "base/json_writer.hpp"
#include "base/printable.hpp"
#include "client/consumer/shard_cursor.hpp"
#include "client/sdk/json_path.hpp"

namespace freshet::client {
namespace {

// ANSI's numbers for them.
enum class Style { Bold = 1, Dim = 2, Red = 31, Green = 32, Yellow = 33 };

// Quoted if it could be mistaken for the line's own punctuation.
std::string name_text(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c >= 0x80; };
  if (!name.empty() && std::ranges::all_of(name, is_plain)) return std::string(name);
  JsonWriter out;
  out.string(name);
  return std::move(out).take();
}

std::string scalar_text(std::string_view type, JsonView value) {
  if (type == "S") return json_text(value);
  if (type == "B") return "b64" + json_text(value);
  return std::string(type == "NULL" ? "null" : value.text());
}

// Sets and maps are sorted, so that equal values have equal text.
std::string value_text(JsonView typed) {
  if (typed.empty()) return json_text(typed);
  const JsonView value = *typed.begin();
  const std::string_view type = value.key();
  if (!value.is(JsonKind::Array) && !value.is(JsonKind::Object)) return scalar_text(type, value);

  std::vector<std::string> parts;
  for (const JsonView part : value) {
    if (type == "M") {
      parts.push_back(name_text(part.key()) + ": " + value_text(part));
    } else {
      parts.push_back(type == "L" ? value_text(part) : scalar_text(type.substr(0, 1), part));
    }
  }
  if (type == "L") return fmt::format("[{}]", fmt::join(parts, ", "));
  std::ranges::sort(parts);
  return type == "M" ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                     : fmt::format("<<{}>>", fmt::join(parts, ", "));
}

struct Versions {
  std::optional<JsonView> before;
  std::optional<JsonView> after;
};
using Attributes = std::map<std::string_view, Versions>;

Attributes attributes_of(const Versions& maps) {
  Attributes attributes;
  for (const auto side : {&Versions::before, &Versions::after}) {
    if (!(maps.*side)) continue;
    for (const JsonView attribute : *(maps.*side)) attributes[attribute.key()].*side = attribute;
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
      } else if (before->find("M") && after->find("M")) {
        add_differences(attributes_of({before->find("M"), after->find("M")}), path + '.');
      } else if (const auto was = value_text(*before), is = value_text(*after); was != is) {
        add("  ", Style::Yellow, fmt::format("{}: {} → {}", path, was, is));
      }
    }
  }

  // With one image of a MODIFY, there is no telling what changed.
  void add_image(std::string_view label, const Attributes& attributes) {
    add("  ", Style::Dim, label);
    for (const auto& [name, versions] : attributes) {
      const JsonView value = versions.after ? *versions.after : *versions.before;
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

std::string time_text(JsonView record) {
  const std::string stamp = format_timestamp(creation_time_of(record));
  return stamp.substr(0, 10) + ' ' + stamp.substr(11, 8);
}

}  // namespace

std::string change_line(JsonView record, bool coloured) {
  const std::string_view event = text_at(record, {"eventName"});
  const Versions images{find_at(record, {"dynamodb", "OldImage"}),
                        find_at(record, {"dynamodb", "NewImage"})};
  Attributes attributes = attributes_of(images);

  Line line(coloured);
  line.add("", Style::Dim, time_text(record));
  line.add(" ", style_of(event), event);
  for (const JsonView key : require_at(record, {"dynamodb", "Keys"})) {
    line.add(" ", Style::Bold, fmt::format("{}={}", name_text(key.key()), value_text(key)));
    attributes.erase(key.key());
  }
  if (record.find("userIdentity")) line.add(" ", Style::Dim, "(expired)");
  if (event == "MODIFY" && images.before.has_value() != images.after.has_value()) {
    line.add_image(images.after ? "now" : "was", attributes);
  } else {
    line.add_differences(attributes, "");
  }
  return std::move(line).take();
}

}  // namespace freshet::client

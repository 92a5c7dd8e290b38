#include "auth/ini.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/ascii.hpp"

namespace freshet::auth {
namespace {

// Removes and returns the first line, which may end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

bool is_blank_or_comment(std::string_view text) {
  text = trimmed(text);
  return text.empty() || text.starts_with('#') || text.starts_with(';');
}

std::string_view value_in(std::string_view text) {
  if (const std::string_view bare = trimmed(text);
      bare.starts_with('"') || bare.starts_with('\'')) {
    const std::size_t close = bare.find(bare.front(), 1);
    if (close != std::string_view::npos && is_blank_or_comment(bare.substr(close + 1))) {
      return bare.substr(1, close - 1);
    }
  }
  // Only after a space does a comment begin: a secret may hold either mark, even first.
  text = trimmed(text);
  return trimmed(text.substr(
      0, std::min({text.find(" #"), text.find(" ;"), text.find("\t#"), text.find("\t;")})));
}

IniSection section_in(std::string_view text, std::size_t line) {
  const std::size_t close = text.find(']');
  if (close == std::string_view::npos || !is_blank_or_comment(text.substr(close + 1))) {
    throw error_on_line(line, "expected [name] alone on the line");
  }
  return {.name = std::string(trimmed(text.substr(1, close - 1))), .line = line};
}

void add_setting(std::vector<IniSection>& sections, std::string_view text, std::size_t line) {
  const std::size_t separator = text.find_first_of("=:");
  if (separator == std::string_view::npos || separator == 0) {
    throw error_on_line(line, "expected [name], name = value, or a comment after #");
  }
  if (sections.empty()) throw error_on_line(line, "a setting needs a [name] line above it");
  const auto [entry, is_new] = sections.back().settings.try_emplace(
      lower_case(trimmed(text.substr(0, separator))),
      IniSetting{std::string(value_in(text.substr(separator + 1))), line});
  if (!is_new) {
    throw error_on_line(line, fmt::format("repeats the setting on line {}", entry->second.line));
  }
}

}  // namespace

std::runtime_error error_on_line(std::size_t line, std::string_view fault) {
  return std::runtime_error(fmt::format("line {}: {}", line, fault));
}

std::vector<IniSection> parse_ini(std::string_view text) {
  std::vector<IniSection> sections;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string_view content = trimmed(take_line(text));
    if (is_blank_or_comment(content)) continue;
    if (content.starts_with('[')) {
      sections.push_back(section_in(content, line));
    } else {
      add_setting(sections, content, line);
    }
  }
  return sections;
}

}  // namespace freshet::auth

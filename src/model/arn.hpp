#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/ids.hpp"

namespace freshet {

// Whether the text is 3 to 255 letters, digits, '_', '.' and '-', as table and index names are.
bool is_plain_name(std::string_view text);
// Whether the text has only those characters, whatever its length. Empty text fails.
bool has_plain_characters(std::string_view text);

inline constexpr std::size_t min_name_length = 3;
inline constexpr std::size_t max_name_length = 255;

struct TableArn {
  Namespace owner;
  TableName table;

  static std::optional<TableArn> parse(std::string_view text);
  std::string text() const;
  bool operator==(const TableArn&) const = default;
};

struct KinesisArn {
  Namespace owner;
  std::string name;

  static std::optional<KinesisArn> parse(std::string_view text);
  std::string text() const;

  bool operator==(const KinesisArn&) const = default;
};

struct StreamArn {
  Namespace owner;
  TableName table;
  StreamLabel label;

  static std::optional<StreamArn> parse(std::string_view text);
  std::string text() const;
  bool operator==(const StreamArn&) const = default;
};

}  // namespace freshet

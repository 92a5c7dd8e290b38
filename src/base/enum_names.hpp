#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "base/invariant.hpp"

namespace freshet {

// An enum's spellings on the wire or in storage, readable in both directions.
template <class Enum, std::size_t Count>
struct EnumNames {
  std::array<std::pair<Enum, std::string_view>, Count> entries;

  constexpr std::string_view name_of(Enum value) const {
    for (const auto& [candidate, name] : entries) {
      if (candidate == value) return name;
    }
    invariant_broken("every enum value has a name", __FILE__, __LINE__);
  }

  constexpr std::array<std::string_view, Count> all() const {
    std::array<std::string_view, Count> names;
    for (std::size_t i = 0; i < Count; ++i) names[i] = entries[i].second;
    return names;
  }

  constexpr std::optional<Enum> find(std::string_view name) const {
    for (const auto& [value, candidate] : entries) {
      if (candidate == name) return value;
    }
    return std::nullopt;
  }
};

template <class Enum, std::size_t Count>
constexpr EnumNames<Enum, Count> enum_names(
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): only these deduce their length from braces.
    const std::pair<Enum, std::string_view> (&entries)[Count]) {
  return {std::to_array(entries)};
}

}  // namespace freshet

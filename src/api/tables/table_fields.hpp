#pragma once

#include "api/protocol/fields.hpp"
#include "engine/schema/restore_rules.hpp"
#include "engine/schema/table_request.hpp"

namespace freshet::api {

inline constexpr Bounds attribute_name_length{.min = 1, .max = 255};
inline constexpr Bounds tag_key_length{.min = 1, .max = 128};

// The bodies of CreateTable and UpdateTable.
engine::NewTable read_new_table(const Fields& in);
engine::TableChange read_table_change(const Fields& in);
// The overrides of the two operations that restore a table.
engine::RestoreOverrides read_restore_overrides(const Fields& in);

std::optional<std::string> read_table_class(const Fields& in, std::string_view member);

// The member Tags, which may be absent.
engine::Tags read_tags(const Fields& in);
// The member's text, once it is seen to be a JSON object of a size that AWS takes.
std::optional<std::string> read_policy(const Fields& in, std::string_view member);

}  // namespace freshet::api

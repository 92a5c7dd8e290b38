#pragma once

#include <string>
#include <string_view>

#include "engine/schema/table_request.hpp"
#include "model/error.hpp"
#include "model/ids.hpp"

// DynamoDB's rules for a table's spec, as pure functions that throw its errors. One that throws may
// leave the spec half changed.
namespace freshet::engine {

TableSpec new_table_spec(const NewTable& table);

// Checks what can be checked without the table. AWS does that before it looks the table up.
void check_change(const TableChange& change);
// Takes a change that check_change() has passed.
void apply_change(TableSpec& spec, const TableName& name, const TableChange& change, Instant now);

// Without a request, it changes nothing.
void set_encryption(TableSpec& spec, const std::optional<EncryptionRequest>& encryption);
void set_expiry(TableSpec& spec, const std::string& attribute, bool enabled);

// Adds the tags, or gives them their new values.
void add_tags(TableSpec& spec, const Tags& tags);

}  // namespace freshet::engine

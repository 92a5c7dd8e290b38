#pragma once

#include "base/json.hpp"
#include "base/json_writer.hpp"

namespace freshet::client {

// Writes the members of a CreateTable request for the table that DescribeTable gave: its keys,
// indexes, capacity and class. The stream and deletion protection are left for after its items.
void write_table_definition(JsonView table, JsonWriter&);

}  // namespace freshet::client

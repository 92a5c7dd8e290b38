#pragma once

#include "client/sdk/json.hpp"

namespace freshet::client {

// The CreateTable request for a table that DescribeTable gave: its keys, indexes, capacity and
// class. It leaves out the stream and deletion protection, which are set after the items are
// copied.
Json table_definition(const Json& table);

}  // namespace freshet::client

#pragma once

#include <string>

#include "client/sdk/json.hpp"

namespace freshet::client {

// A stream record as one line for a person: when, what, which key, and how the images differ.
//   2026-01-02 03:04:05 MODIFY id="a"  total: 1 → 2  +paid=true  -note="x"
std::string change_line(const Json& record, bool coloured);

// The same for a record from Kinesis. One that is no table's change is shown as its key and its
// data.
std::string kinesis_line(const Json& record, bool coloured);

// The whole record as one line of JSON that is safe to show on a terminal.
std::string json_line(const Json& record);

}  // namespace freshet::client

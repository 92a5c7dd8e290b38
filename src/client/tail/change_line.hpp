#pragma once

#include <string>

#include "base/json.hpp"

namespace freshet::client {

// A stream record as one line for a person: when, what, which key, and how the images differ.
//   2026-01-02 03:04:05 MODIFY id="a"  total: 1 → 2  +paid=true  -note="x"
std::string change_line(JsonView record, bool coloured);

}  // namespace freshet::client

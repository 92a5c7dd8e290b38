#pragma once

#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "model/value.hpp"

namespace freshet {

// These read DynamoDB's JSON, and throw AWS's errors for a value that no request may hold.
Value read_value(JsonView);
Item read_item(JsonView);

// These write it canonically: equal values give equal bytes.
void write_value(JsonWriter&, const Value&);
void write_item(JsonWriter&, const Item&);

}  // namespace freshet

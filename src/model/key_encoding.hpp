#pragma once

#include "base/codec.hpp"
#include "model/value.hpp"

namespace freshet {

// Appends a string, number or binary so that, among values of one type, byte order is DynamoDB's
// order and no encoding is a prefix of another. N bytes of value take at most 2N + 2.
void append_ordered(Bytes& key, const Value& value);

// Appends what the encodings of exactly those strings or binaries that begin with `prefix` share.
void append_ordered_prefix(Bytes& key, const Value& prefix);

}  // namespace freshet

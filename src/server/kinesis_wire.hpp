// Where Kinesis's protocol differs from DynamoDB's.
#pragma once

#include "http/message.hpp"

namespace freshet::server {

inline constexpr std::string_view kinesis_content_type = "application/x-amz-json-1.1";

bool is_cbor(const http::Request& request);

// Tells the client how to turn CBOR off. It is itself in CBOR, or the client could not read it.
http::Response cbor_refusal();

}  // namespace freshet::server

#pragma once

#include <string>

#include "api/protocol/operation.hpp"
#include "base/json.hpp"
#include "http/message.hpp"

// The JSON bodies of requests and answers, plain or gzipped.
namespace freshet::server {

// The size of the body once it is inflated.
std::size_t plain_size(const http::Request& request);
// Inflates and parses the body. An empty one reads as an empty object, unless a body is `required`.
JsonDocument parse_body(const http::Request& request, bool required);

http::Response json_response(api::Body body);

// Gzips a large body, if the request allows that.
void compress(http::Response& response, const http::Request& request);

}  // namespace freshet::server

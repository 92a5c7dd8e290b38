#pragma once

#include <string_view>

#include "base/codec.hpp"

namespace freshet::auth {

// The HMAC of the text, under the key that Signature Version 4 derives from the secret and the
// scope, such as 20300101/us-east-1/dynamodb/aws4_request.
Bytes sign_in_scope(std::string_view secret, std::string_view scope, std::string_view text);

}  // namespace freshet::auth

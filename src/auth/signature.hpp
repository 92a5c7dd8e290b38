#pragma once

#include <string>
#include <string_view>

#include "auth/authorization.hpp"
#include "base/time.hpp"
#include "http/message.hpp"

namespace freshet::auth {

struct Keys {
  std::string access_key;
  std::string secret_key;
  // Empty unless the keys are temporary.
  std::string session_token;

  bool operator==(const Keys&) const = default;
};

// Adds X-Amz-Date and Authorization, signing the body and every header; Host must be among them.
void sign(http::Request& request, const Keys& keys, std::string_view region, Instant now);

// Throws AWS's error as an ApiError unless these keys signed the request for its service within
// 15 minutes of `now`, which must come from the real clock.
void verify(const http::Request& request, const Authorization& authorization, const Keys& keys,
            Instant now);

// Throws AWS's error for an access key or session token that it does not know.
[[noreturn]] void throw_unrecognized_client();

}  // namespace freshet::auth

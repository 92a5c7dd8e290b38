#pragma once

#include <string>
#include <string_view>

#include "auth/signature.hpp"
#include "http/url.hpp"

namespace freshet::client {

// A server that speaks DynamoDB's protocol, and whom to be there.
struct Endpoint {
  http::Url url;
  auth::Keys keys;
  std::string region;
  // Empty for the system's certificates.
  std::string ca_file;

  // Takes the rest from the AWS_* variables.
  static Endpoint at(http::Url);
};

// The URL that --endpoint gave or, if that is empty, the one that the environment names.
http::Url endpoint_url(std::string_view flag);
// From AWS_CA_BUNDLE.
std::string ca_file();

// Throws with a line that names `source`, such as "--url", but not the text: it may hold a
// password.
http::Url url_from(std::string_view source, std::string_view text);

}  // namespace freshet::client

#include "client/sdk/endpoint.hpp"

#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace freshet::client {
namespace {

// The first of the variables that is set and not empty.
std::string variable(std::initializer_list<const char*> names, std::string_view otherwise = "") {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return std::string(otherwise);
}

}  // namespace

Endpoint Endpoint::at(http::Url url) {
  return {.url = std::move(url),
          .keys = {variable({"AWS_ACCESS_KEY_ID"}, "local"),
                   variable({"AWS_SECRET_ACCESS_KEY"}, "local"), variable({"AWS_SESSION_TOKEN"})},
          .region = variable({"AWS_REGION", "AWS_DEFAULT_REGION"}, "us-east-1"),
          .ca_file = client::ca_file()};
}

http::Url endpoint_url(std::string_view flag) {
  if (!flag.empty()) return url_from("--endpoint", flag);
  for (const char* name : {"AWS_ENDPOINT_URL_DYNAMODB", "AWS_ENDPOINT_URL"}) {
    if (const std::string text = variable({name}); !text.empty()) return url_from(name, text);
  }
  return {.host = "127.0.0.1", .port = 8000};
}

std::string ca_file() { return variable({"AWS_CA_BUNDLE"}); }

http::Url url_from(std::string_view source, std::string_view text) {
  if (auto url = http::Url::parse(text)) return *std::move(url);
  throw std::runtime_error(fmt::format(
      "{} must be a URL of the form http[s]://HOST[:PORT][/PATH], with no spaces or password",
      source));
}

}  // namespace freshet::client

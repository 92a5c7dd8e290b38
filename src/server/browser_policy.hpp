#pragma once

#include <string>
#include <vector>

#include "http/message.hpp"
#include "http/url.hpp"

namespace freshet::server {

// Keeps web pages from using the server through their visitor's browser.
class BrowserPolicy {
 public:
  // Throws std::runtime_error for an entry that is neither an origin nor "*".
  BrowserPolicy(const std::vector<std::string>& allowed_origins, bool loopback);

  // Throws a 403 for a request that a foreign page may have made. Returns whether the request is
  // from an allowed origin, whose answer must then go through let_origin_read().
  bool admit(const http::Request& request) const;

 private:
  bool admits_host(std::string_view authority) const;

  std::vector<http::Url> origins_;
  bool any_origin_ = false;
  bool loopback_;
  std::string machine_name_;
};

void let_origin_read(http::Response& response, const http::Request& request);
// The answer to OPTIONS. It allows nothing until let_origin_read() adds to it.
http::Response preflight_response(const http::Request& request);

}  // namespace freshet::server

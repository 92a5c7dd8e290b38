#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/time.hpp"
#include "http/message.hpp"
#include "http/url.hpp"

namespace freshet::http {

struct ClientOptions {
  // For one whole exchange, connecting included.
  Duration timeout = std::chrono::seconds(30);
  // PEM certificates to trust in place of the system's.
  std::string ca_file;
  // Off only where nothing is sent or believed that matters, as in a server's check on itself.
  bool verify_certificate = true;
};

// No response arrived. The request may have taken effect, unless `was_sent` is false.
class NetworkError : public std::runtime_error {
 public:
  NetworkError(const std::string& message, bool was_sent)
      : std::runtime_error(message), was_sent_(was_sent) {}

  bool was_sent() const { return was_sent_; }

 private:
  bool was_sent_;
};

// The server cannot be trusted, or does not speak TLS. Trying again will not help.
class TlsError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A blocking client of one server, which keeps its connection. For one thread at a time.
class Client {
 public:
  // Connects at the first send().
  explicit Client(Url server, ClientOptions options = {});
  ~Client();

  // Sends the request and waits for its response. Adds Content-Length, and Host unless the request
  // has one. Throws NetworkError or TlsError.
  Response send(Request request);

 private:
  class Link;

  Url server_;
  ClientOptions options_;
  std::unique_ptr<Link> link_;
};

}  // namespace freshet::http

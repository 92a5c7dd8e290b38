#pragma once

#include <string>
#include <utility>

#include "base/mutex.hpp"
#include "client/trigger/invocation.hpp"
#include "http/client.hpp"

namespace freshet::client {

// A handler behind a URL: a plain endpoint, Lambda's Runtime Interface Emulator or `sam local
// start-lambda`.
class HttpFunction : public Function {
 public:
  HttpFunction(http::Url url, http::ClientOptions options)
      : url_(std::move(url)), options_(std::move(options)) {}

  Invocation invoke(const std::string& event) override;

 private:
  Invocation post(const std::string& event) const;

  const http::Url url_;
  const http::ClientOptions options_;
  // Held during each call to the emulator, which takes only one at a time.
  Mutex emulator_mutex_;
};

}  // namespace freshet::client

#pragma once

#include <mutex>

#include "client/trigger/invocation.hpp"
#include "http/client.hpp"

namespace freshet::client {

// A plain endpoint, Lambda's Runtime Interface Emulator or `sam local start-lambda`.
class HttpFunction : public Function {
 public:
  HttpFunction(http::Url url, http::ClientOptions options)
      : url_(std::move(url)), options_(std::move(options)) {}

  Invocation invoke(const std::string& event) override;

 private:
  const http::Url url_;
  const http::ClientOptions options_;
  std::mutex emulator_mutex_;
};

}  // namespace freshet::client

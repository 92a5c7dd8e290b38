#pragma once

#include "http/limits.hpp"
#include "http/message.hpp"
#include "model/error.hpp"

// Errors as they go on the wire.
namespace freshet::server {

// An error whose HTTP status is not the one that its code implies.
class HttpError : public ApiError {
 public:
  HttpError(int status, ApiError error) : ApiError(std::move(error)), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

// The error for a request that finds no room. SDKs retry it.
ApiError overloaded();
HttpError error_for(http::Refusal refusal);

http::Response error_response(const ApiError& error);

}  // namespace freshet::server

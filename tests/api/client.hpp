#pragma once

#include <future>

#include "fixture/server.hpp"
#include "server/dispatcher.hpp"

namespace freshet::fixture {

// Sends JSON to a server's API, with no network between, one request at a time.
class Client {
 public:
  explicit Client(Server& server) : service_(server.engine, server.scheduler, metrics_, {}) {}

  http::Response send(const std::string& operation, const std::string& body) {
    http::Request request(http::Verb::post, "/", 11, body);
    request.insert("Host", "127.0.0.1");
    request.insert("X-Amz-Target", "DynamoDB_20120810." + operation);
    request.insert("Authorization",
                   "AWS4-HMAC-SHA256 Credential=key/20300101/us-east-1/dynamodb/aws4_request, "
                   "SignedHeaders=host, Signature=0");
    return answer_from(service_, request);
  }

 private:
  api::Metrics metrics_;
  api::Service service_;
};

}  // namespace freshet::fixture

#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "server/metrics.hpp"
#include "server/path_routes.hpp"

namespace freshet::server {

// A route of either kind, ready to serve.
struct Endpoint {
  bool is_aws_operation() const { return std::holds_alternative<api::Operation*>(handler); }

  std::string_view name;
  std::variant<api::Operation*, PathHandler*> handler;
  api::Work work;
  Access access;
  std::unique_ptr<Meter> meter;
  bool is_kinesis = false;
};

// Finds the endpoint for a request. Never changes once built.
class Router {
 public:
  Router(Metrics& metrics, bool test_controls);

  // A request that matches no route gets an endpoint that says so.
  const Endpoint& find(const http::Request& request) const;
  Meter& unknown_meter() const { return *unknown_operation_.meter; }

 private:
  struct Api {
    std::string_view target_prefix;
    std::unordered_map<std::string_view, Endpoint> operations;
  };

  const Endpoint& find_operation(std::string_view target) const;

  std::array<Api, 3> apis_{
      {{"DynamoDB_20120810."}, {"DynamoDBStreams_20120810."}, {"Kinesis_20131202."}}};
  std::vector<std::pair<const PathRoute*, Endpoint>> paths_;
  Endpoint unknown_operation_;
  Endpoint unknown_kinesis_operation_;
  Endpoint unknown_path_;
};

}  // namespace freshet::server

#include "server/router.hpp"

#include <fmt/format.h>

#include "api/routes.hpp"
#include "server/errors.hpp"

namespace freshet::server {
namespace {

// AWS gives no message. A handler's calls to other services also end here, and deserve one.
http::Response unknown_operation(const PathCall& path_call) {
  const std::string_view signature =
      http::find_header(path_call.request, "Authorization").value_or("");
  const auto has = [&](std::string_view text) {
    return signature.find(text) != std::string_view::npos;
  };
  if (!has("/aws4_request") || has("/dynamodb/aws4_request"))
    throw ApiError(ErrorCode::UnknownOperation, "");
  throw ApiError(
      ErrorCode::UnknownOperation,
      "Freshet serves only DynamoDB and Kinesis. Give this service an endpoint of its own, in a "
      "variable such as AWS_ENDPOINT_URL_SQS.");
}

http::Response unknown_kinesis_operation(const PathCall& path_call) {
  const std::string_view target = http::header(path_call.request, "X-Amz-Target");
  const std::string_view name = target.substr(target.find('.') + 1);
  std::string_view advice = "To use the rest, set AWS_ENDPOINT_URL_KINESIS to a full emulator";
  if (name == "SubscribeToShard" || name.find("Consumer") != std::string_view::npos) {
    advice = "Read with GetRecords: in KCL, set a PollingConfig";
  } else if (name.find("Shard") != std::string_view::npos) {
    advice = "Set ShardCount when the stream is created";
  }
  throw ApiError(ErrorCode::UnknownOperation,
                 fmt::format("Freshet serves part of Kinesis, but not {:.64}. {}", name, advice));
}

http::Response unknown_path(const PathCall& path_call) {
  const http::Request& request = path_call.request;
  throw HttpError(404,
                  {ErrorCode::UnknownOperation,
                   fmt::format("There is no route {} {}", std::string_view(request.method_string()),
                               http::path(request))});
}

http::Response controls_are_off(const PathCall&) {
  throw ApiError(ErrorCode::UnknownOperation,
                 "Test controls are off. Start the server with --test-controls to use them.");
}

Endpoint unknown(PathHandler* handler, Metrics& metrics) {
  return {"Unknown", handler, api::Work::Brief, Access::Anyone, metrics.meter("Unknown")};
}

Endpoint endpoint_of(const PathRoute& route, Metrics& metrics) {
  return {route.name, route.handler, route.work, route.access, metrics.meter(route.name)};
}

bool matches(const PathRoute& route, const http::Request& request) {
  const std::string_view method = request.method_string();
  if (route.method != (method == "HEAD" ? "GET" : method)) return false;
  if (!route.path.ends_with('*')) return http::path(request) == route.path;
  return http::path(request).starts_with(route.path.substr(0, route.path.size() - 1));
}

}  // namespace

Router::Router(Metrics& metrics, bool test_controls)
    : unknown_operation_(unknown(unknown_operation, metrics)),
      unknown_kinesis_operation_(unknown(unknown_kinesis_operation, metrics)),
      unknown_path_(unknown(unknown_path, metrics)) {
  unknown_kinesis_operation_.is_kinesis = true;
  const auto add = [&](Api& api, std::span<const api::Route> routes) {
    for (const auto& [name, operation, work] : routes) {
      api.operations.emplace(freshet::api::without_service(name),
                             Endpoint{name, operation, work, Access::Signed, metrics.meter(name),
                                      name.starts_with(freshet::api::kinesis_mark)});
    }
  };
  auto& [dynamodb, streams, kinesis] = apis_;
  for (const auto routes : api::dynamodb_routes()) add(dynamodb, routes);
  add(streams, api::stream_routes());
  add(kinesis, api::kinesis_routes());

  for (const PathRoute& route : control_routes()) {
    Endpoint& endpoint = paths_.emplace_back(&route, endpoint_of(route, metrics)).second;
    if (!test_controls) {
      endpoint.handler = controls_are_off;
      endpoint.work = api::Work::Brief;
    }
  }
  for (const PathRoute& route : server_routes())
    paths_.emplace_back(&route, endpoint_of(route, metrics));
}

const Endpoint& Router::find(const http::Request& request) const {
  // Any path will do for AWS's operations, since a proxy may mount the server under one.
  if (request.method() == boost::beast::http::verb::post &&
      !request.target().starts_with("/_freshet/")) {
    return find_operation(http::header(request, "X-Amz-Target"));
  }
  for (const auto& [route, endpoint] : paths_) {
    if (matches(*route, request)) return endpoint;
  }
  return unknown_path_;
}

const Endpoint& Router::find_operation(std::string_view target) const {
  for (const Api& api : apis_) {
    if (!target.starts_with(api.target_prefix)) continue;
    const auto found = api.operations.find(target.substr(api.target_prefix.size()));
    if (found != api.operations.end()) return found->second;
  }
  return target.starts_with(apis_.back().target_prefix) ? unknown_kinesis_operation_
                                                        : unknown_operation_;
}

}  // namespace freshet::server

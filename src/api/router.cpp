#include "api/router.hpp"

#include <fmt/core.h>

#include "api/errors.hpp"
#include "api/routes.hpp"

namespace freshet::api {
namespace {

void unknown_operation(const Fields&, const Call&, const Reply&) {
  throw ApiError(ErrorCode::UnknownOperation, "");
}

void unknown_path(const Fields&, const Call&, const Reply& reply) {
  const http::Request& request = reply.request();
  throw HttpError(404,
                  {ErrorCode::UnknownOperation,
                   fmt::format("There is no route {} {}", std::string_view(request.method_string()),
                               http::path(request))});
}

void controls_are_off(const Fields&, const Call&, const Reply&) {
  throw ApiError(ErrorCode::UnknownOperation,
                 "Test controls are off. Start the server with --test-controls to use them.");
}

Endpoint endpoint(const Route& route, Access access, Metrics& metrics) {
  return {route, access, metrics.meter(route.name), access == Access::Signed};
}

bool matches(const PathRoute& route, const http::Request& request) {
  if (route.method != std::string_view(request.method_string()) &&
      !(route.method == "GET" && std::string_view(request.method_string()) == "HEAD")) {
    return false;
  }
  if (!route.path.ends_with('*')) return http::path(request) == route.path;
  return http::path(request).starts_with(route.path.substr(0, route.path.size() - 1));
}

}  // namespace

Router::Router(Metrics& metrics, bool test_controls)
    : unknown_operation_(
          endpoint({"Unknown", unknown_operation, Runs::OnIoThread}, Access::Anyone, metrics)),
      unknown_path_(
          endpoint({"Unknown", unknown_path, Runs::OnIoThread}, Access::Anyone, metrics)) {
  const auto add = [&](Api& api, std::span<const Route> routes) {
    for (const Route& route : routes) {
      api.operations.emplace(route.name, endpoint(route, Access::Signed, metrics));
    }
  };
  auto& [dynamodb, streams] = apis_;
  add(dynamodb, data_routes());
  add(dynamodb, table_routes());
  add(streams, stream_routes());

  for (const PathRoute& path : control_routes()) {
    const Route off{path.route.name, controls_are_off, Runs::OnIoThread};
    paths_.emplace_back(&path, endpoint(test_controls ? path.route : off, path.access, metrics));
  }
  for (const std::span<const PathRoute> routes : {server_routes(), console_routes()}) {
    for (const PathRoute& path : routes) {
      paths_.emplace_back(&path, endpoint(path.route, path.access, metrics));
    }
  }
}

const Endpoint& Router::find(const http::Request& request) const {
  // Any path will do for AWS's operations, since a proxy may mount the server under one.
  if (std::string_view(request.method_string()) == "POST" &&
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
  return unknown_operation_;
}

}  // namespace freshet::api

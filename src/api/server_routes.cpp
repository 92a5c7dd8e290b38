#include <array>

#include "api/browser_policy.hpp"
#include "api/metrics.hpp"
#include "api/routes.hpp"
#include "base/version.hpp"
#include "engine/engine.hpp"
#include "storage/errors.hpp"

namespace freshet::api {
namespace {

// Health checks written for DynamoDB Local wait for this 400.
void root(const Fields&, const Call&, const Reply&) {
  throw ApiError(ErrorCode::MissingAuthenticationToken,
                 "This is Freshet. Point an AWS SDK at it, or a browser at /_freshet/.");
}

void health(const Fields&, const Call& call, const Reply& reply) {
  try {
    call.engine().clock();
  } catch (const storage::Error&) {
    throw ApiError(ErrorCode::ServiceUnavailable, "The database cannot be reached");
  }
  reply.send([](JsonWriter& out) { out.string("Status", "ok"); });
}

void status(const Fields&, const Call& call, const Reply& reply) {
  engine::Engine& engine = call.engine();
  reply.send([&](JsonWriter& out) {
    out.string("Version", version());
    out.string("Backend", engine.backend());
    out.integer("Incarnation", engine.incarnation());
    out.real("Now", epoch_seconds(engine.clock().now));
    out.boolean("TestControls", call.has_test_controls());
    out.string("Account", call.caller().account);
    out.string("Region", call.caller().region);
  });
}

void metrics(const Fields&, const Call& call, const Reply& reply) {
  http::Response response(http::Status::ok, 11, call.metrics().text());
  response.insert(http::Field::content_type, "text/plain; version=0.0.4; charset=utf-8");
  reply.send_response(std::move(response));
}

void preflight(const Fields&, const Call&, const Reply& reply) {
  reply.send_response(preflight_response(reply.request()));
}

constexpr auto all_server_routes = std::to_array<PathRoute>({
    {"GET", "/", Access::Anyone, {"Root", root, Runs::OnIoThread}},
    {"GET", "/health", Access::Anyone, {"Health", health, Runs::OnWorker}},
    {"GET", "/metrics", Access::Account, {"Metrics", metrics, Runs::OnWorker}},
    {"GET", "/_freshet/status", Access::Account, {"Status", status, Runs::OnWorker}},
    {"OPTIONS", "*", Access::Anyone, {"Preflight", preflight, Runs::OnIoThread}},
});

}  // namespace

std::span<const PathRoute> server_routes() { return all_server_routes; }

}  // namespace freshet::api

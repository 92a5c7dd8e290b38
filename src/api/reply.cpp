#include "api/reply.hpp"

#include <fmt/core.h>

#include "api/bodies.hpp"
#include "api/browser_policy.hpp"
#include "api/errors.hpp"
#include "api/metrics.hpp"
#include "api/stamp.hpp"
#include "base/log.hpp"
#include "storage/errors.hpp"

namespace freshet::api {
namespace {

// Gives the answer its id, then counts and logs it.
void conclude(http::Response& response, Meter& meter, std::chrono::nanoseconds elapsed,
              std::optional<ErrorCode> error, std::string_view cause) {
  const RequestId id;
  stamp(response, id);
  meter.record(elapsed, error);
  if (!cause.empty()) {
    log::error(fmt::format("request {} {} failed: {}", id.text(), meter.operation(), cause));
  }
  if (log::shows_debug()) {
    log::debug(fmt::format("request {} {} {} {} {:.3f}ms", id.text(), meter.operation(),
                           response.result_int(), error ? name_of(*error) : "OK",
                           std::chrono::duration<double, std::milli>(elapsed).count()));
  }
}

}  // namespace

void Reply::send_json(std::string body) const { send_response(json_response(std::move(body))); }

void Reply::send_response(http::Response response) const {
  finish(std::move(response), std::nullopt);
}

void Reply::fail(const ApiError& error) const { finish(error_response(error), error.code()); }

void Reply::fail(const std::exception_ptr& thrown) const {
  // The cause may describe the database, so only the log gets it.
  const auto fail_internally = [&](const char* message, std::string_view cause) {
    const ApiError error(ErrorCode::InternalServerError, message);
    finish(error_response(error), error.code(), cause);
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const ApiError& error) {
    fail(error);
  } catch (const storage::OutcomeUnknown& error) {
    fail_internally("The database failed, and the write may or may not have happened",
                    error.what());
  } catch (const storage::Error& error) {
    fail_internally("The database failed or cannot be reached", error.what());
  } catch (const std::exception& error) {
    fail_internally("Internal server error", error.what());
  } catch (...) {
    fail_internally("Internal server error", "an exception of unknown type");
  }
}

void Reply::finish(http::Response response, std::optional<ErrorCode> error,
                   std::string_view cause) const {
  compress(response, *request_);
  if (cross_origin_) let_origin_read(response, *request_);
  conclude(response, *meter_, std::chrono::steady_clock::now() - began_, error, cause);
  responder_.deliver(std::move(response));
}

http::Response refusal_response(http::Refusal refusal, Meter& meter) {
  const HttpError error = error_for(refusal);
  http::Response response = error_response(error);
  conclude(response, meter, {}, error.code(), {});
  return response;
}

}  // namespace freshet::api

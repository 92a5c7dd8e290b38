#include "server/reply.hpp"

#include <cstdint>
#include <random>

#include <fmt/format.h>

#include "api/protocol/error_json.hpp"
#include "base/codec.hpp"
#include "base/log.hpp"
#include "http/handler.hpp"
#include "server/bodies.hpp"
#include "server/browser_policy.hpp"
#include "server/errors.hpp"
#include "server/kinesis_wire.hpp"
#include "storage/errors.hpp"

namespace freshet::server {
namespace {

std::mt19937_64 seeded_generator() {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device()};
  return std::mt19937_64(seed);
}

// 52 random digits and capitals, like AWS's.
std::string new_request_id() {
  static constexpr std::string_view alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
  static constexpr std::size_t characters_per_draw = 12;
  static thread_local std::mt19937_64 random = seeded_generator();

  std::string id(52, '0');
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < id.size(); ++i, bits /= alphabet.size()) {
    if (i % characters_per_draw == 0) bits = random();
    id[i] = alphabet[bits % alphabet.size()];
  }
  return id;
}

// Gives the answer its id and checksum, then counts and logs it. Its body must be final.
void conclude(http::Response& response, Meter& meter, std::chrono::nanoseconds elapsed,
              std::optional<ErrorCode> error, std::string_view cause) {
  const std::string id = new_request_id();
  response.insert("x-amzn-RequestId", id);
  response.insert("x-amz-crc32", fmt::format_int(crc32_of(response.body())).c_str());

  meter.record(elapsed, error);
  if (!cause.empty()) {
    log::error(fmt::format("request {} {} failed: {}", id, meter.operation(), cause));
  }
  if (log::shows_debug()) {
    log::debug(fmt::format("request {} {} {} {} {:.3f}ms", id, meter.operation(),
                           response.result_int(), error ? name_of(*error) : "OK",
                           std::chrono::duration<double, std::milli>(elapsed).count()));
  }
}

}  // namespace

void Reply::send(http::Response response) {
  response_ = std::move(response);
  if (is_kinesis_ && !is_cbor(request_)) response_.set("Content-Type", kinesis_content_type);
  compress(response_, request_);
}

void Reply::fail(const ApiError& error) {
  error_ = error.code();
  http::Response response = error_response(error);
  if (is_kinesis_) response.body() = api::kinesis_error_json(error);
  send(std::move(response));
}

void Reply::fail(const std::exception_ptr& thrown) {
  const auto fail_internally = [&](const char* message, const char* cause) {
    cause_ = cause;
    fail(ApiError(ErrorCode::InternalServerError, message));
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const ApiError& error) {
    fail(error);
  } catch (const storage::OutcomeUnknown& error) {
    fail_internally("The database failed, and the write may or may not have happened",
                    error.what());
  } catch (const storage::Damage& error) {
    fail_internally("Stored data is damaged; the server's log says which", error.what());
  } catch (const storage::Error& error) {
    fail_internally("The database failed or cannot be reached", error.what());
  } catch (const std::bad_alloc&) {
    fail_internally("The server is out of memory", "out of memory");
  } catch (const std::exception& error) {
    fail_internally("Internal server error", error.what());
  } catch (...) {
    fail_internally("Internal server error", "an exception of unknown type");
  }
}

void Reply::disconnect() { response_.result(http::no_response_status); }

http::Response Reply::finish() && {
  if (cross_origin_) let_origin_read(response_, request_);
  conclude(response_, meter_, std::chrono::steady_clock::now() - began_, error_, cause_);
  return std::move(response_);
}

http::Response refusal_response(http::Refusal refusal, Meter& meter) {
  const HttpError error = error_for(refusal);
  http::Response response = error_response(error);
  conclude(response, meter, {}, error.code(), {});
  return response;
}

}  // namespace freshet::server

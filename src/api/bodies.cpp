#include "api/bodies.hpp"

#include <algorithm>

#include "api/errors.hpp"
#include "http/gzip.hpp"
#include "http/limits.hpp"
#include "model/json_shape.hpp"

namespace freshet::api {
namespace {

constexpr std::size_t max_body_bytes = http::Limits{}.max_body_bytes;
constexpr std::size_t max_uncompressed_answer_bytes = 4096;

JsonDocument parse_gzipped(std::string_view compressed) {
  if (const auto plain = http::gunzip(compressed, max_body_bytes)) return expect_json(*plain);
  if (compressed.starts_with("\x1f\x8b") && http::gunzipped_size(compressed) > max_body_bytes) {
    throw error_for(http::Refusal::BodyTooLarge);
  }
  throw ApiError(ErrorCode::Serialization, "The request's body is not valid gzip");
}

}  // namespace

std::size_t plain_size(const http::Request& request) {
  if (!http::is_gzipped(request)) return request.body().size();
  return std::max(request.body().size(), http::gunzipped_size(request.body()));
}

JsonDocument parse_body(const http::Request& request, bool required) {
  if (request.body().empty() && !required) return JsonDocument("{}");
  return http::is_gzipped(request) ? parse_gzipped(request.body()) : expect_json(request.body());
}

http::Response json_response(std::string body) {
  http::Response response(http::Status::ok, 11, std::move(body));
  response.insert(http::Field::content_type, "application/x-amz-json-1.0");
  return response;
}

void compress(http::Response& response, const http::Request& request) {
  if (response.body().size() > max_uncompressed_answer_bytes && http::accepts_gzip(request)) {
    response.body() = http::gzip(response.body());
    response.insert("Content-Encoding", "gzip");
  }
}

}  // namespace freshet::api

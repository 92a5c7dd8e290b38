#include "server/bodies.hpp"

#include <algorithm>

#include "base/codec.hpp"
#include "http/gzip.hpp"
#include "http/limits.hpp"
#include "model/json_shape.hpp"
#include "server/errors.hpp"

namespace freshet::server {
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

http::Response json_response(api::Body body) {
  http::Response response;
  response.insert(boost::beast::http::field::content_type, "application/x-amz-json-1.0");
  if (!body.fault.empty()) response.insert("x-freshet-fault", body.fault);
  response.body() = std::move(body.json);
  return response;
}

void compress(http::Response& response, const http::Request& request) {
  if (response.body().size() > max_uncompressed_answer_bytes && http::accepts_gzip(request)) {
    response.body() = gzip(response.body());
    response.insert("Content-Encoding", "gzip");
  }
}

}  // namespace freshet::server

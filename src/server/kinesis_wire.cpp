#include "server/kinesis_wire.hpp"

#include <nlohmann/json.hpp>

namespace freshet::server {

namespace {

constexpr std::string_view cbor_content_type = "application/x-amz-cbor-1.1";

}  // namespace

bool is_cbor(const http::Request& request) {
  return http::header(request, "Content-Type").starts_with(cbor_content_type);
}

http::Response cbor_refusal() {
  constexpr std::string_view type = "SerializationException";
  constexpr std::string_view advice =
      "Freshet speaks JSON, not CBOR. Start Java with -Daws.cborEnabled=false, or for version 1 of "
      "its SDK set AWS_CBOR_DISABLE=true";

  http::Response response(http::Status::bad_request, 11);
  response.insert("Content-Type", cbor_content_type);
  response.insert("x-amzn-ErrorType", type);
  nlohmann::json::to_cbor({{"__type", type}, {"message", advice}}, response.body());
  return response;
}

}  // namespace freshet::server

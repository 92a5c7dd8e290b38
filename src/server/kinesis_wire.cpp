#include "server/kinesis_wire.hpp"

#include <array>

#include "base/packing.hpp"

namespace freshet::server {

namespace {

constexpr std::string_view cbor_content_type = "application/x-amz-cbor-1.1";

// A string of under 256 bytes.
void append_cbor_text(Bytes& out, std::string_view text) {
  pack(out, std::uint8_t{0x78});
  pack(out, static_cast<std::uint8_t>(text.size()));
  out += text;
}

}  // namespace

bool is_cbor(const http::Request& request) {
  return http::header(request, "Content-Type").starts_with(cbor_content_type);
}

http::Response cbor_refusal() {
  constexpr std::string_view type = "SerializationException";
  constexpr std::string_view advice =
      "Freshet speaks JSON, not CBOR. Start Java with -Daws.cborEnabled=false, or for version 1 of "
      "its SDK set AWS_CBOR_DISABLE=true";
  constexpr std::uint8_t map_of_two = 0xA2;

  http::Response response(http::Status::bad_request, 11);
  response.insert("Content-Type", cbor_content_type);
  response.insert("x-amzn-ErrorType", type);
  pack(response.body(), map_of_two);
  for (const std::string_view text :
       std::array<std::string_view, 4>{"__type", type, "message", advice}) {
    append_cbor_text(response.body(), text);
  }
  return response;
}

}  // namespace freshet::server

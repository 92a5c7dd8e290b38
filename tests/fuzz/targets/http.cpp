#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <boost/asio/buffer.hpp>

#include "fuzz/target.hpp"
#include "http/request_parser.hpp"

namespace freshet::fuzz {
namespace {

// These are small enough for a fuzzer's input to pass them. The budget is above the body's limit,
// or it would refuse first and hide a fault in that limit.
constexpr http::Limits limits{
    .max_header_bytes = 1024, .max_body_bytes = 256, .max_bytes_in_flight = 512};

struct Parsed {
  // The method, the target, each field's name and value, and the body.
  std::vector<std::string> parts;
  std::size_t length = 0;

  bool operator==(const Parsed&) const = default;
};

std::vector<std::string> parts_of(const http::Request& request) {
  std::vector<std::string> parts{request.method_string(), request.target()};
  for (const auto& field : request) {
    parts.emplace_back(field.name_string());
    parts.emplace_back(field.value());
  }
  std::size_t header_bytes = 0;
  for (std::size_t at = 2; at < parts.size(); ++at) header_bytes += parts[at].size();
  require(header_bytes <= limits.max_header_bytes, "the fields are within their limit");
  require(request.body().size() <= limits.max_body_bytes, "the body is within its limit");
  parts.push_back(request.body());
  return parts;
}

// Nullopt if the request is refused or unfinished.
std::optional<Parsed> parse_in_pieces(std::string_view input, std::size_t piece) {
  http::ByteBudget budget(limits.max_bytes_in_flight);
  http::ByteBudget::Share share(budget);
  http::RequestParser parser(limits, share);
  parser.eager(true);
  std::size_t used = 0;
  for (std::size_t arrived = 0; !parser.is_done();) {
    if (arrived == input.size()) return std::nullopt;
    arrived = std::min(arrived + piece, input.size());
    boost::system::error_code error;
    used += parser.put(boost::asio::buffer(input.substr(used, arrived - used)), error);
    if (!error || error == boost::beast::http::error::need_more) continue;
    require(http::refusal_for(error).has_value(), "a faulty request gets an answer");
    return std::nullopt;
  }
  return Parsed{parts_of(parser.get()), used};
}

// The bytes of a connection, of which the first request is read.
bool check(std::string_view input) {
  const std::optional<Parsed> whole = parse_in_pieces(input, input.size());
  for (const std::size_t piece : {1U, 7U}) {
    // Beast counts a header's bytes by the piece, so near a limit only one of the two may pass.
    const std::optional<Parsed> split = parse_in_pieces(input, piece);
    require(split == whole || (input.size() > limits.max_bytes_in_flight && !(split && whole)),
            "a request reads the same however it arrives");
  }
  return whole.has_value();
}

const Registration registration("http", check);

}  // namespace
}  // namespace freshet::fuzz

#include "http/request_reader.hpp"

#include <optional>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_parser.hpp>

#include "base/ascii.hpp"

namespace freshet::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using Text = beast::string_view;

constexpr std::size_t header_read_bytes = std::size_t{4} << 10;
constexpr std::size_t body_read_bytes = std::size_t{64} << 10;
// What a buffer may keep between requests.
constexpr std::size_t idle_buffer_bytes = std::size_t{8} << 10;

}  // namespace

// Fills a Request directly: Beast's own message type allocates for every header.
class RequestReader::Parser final : public beast::http::basic_parser<true> {
 public:
  Parser(Request& request, const Limits& limits) : request_(request) {
    header_limit(static_cast<std::uint32_t>(limits.max_header_bytes));
    body_limit(limits.max_body_bytes);
  }

  // Parses as far as the end of the header, of a chunk or of the input.
  error_code consume(beast::flat_buffer& input) {
    const bool in_header = !is_header_done();
    error_code error;
    const std::size_t used = put(boost::asio::const_buffer(input.data()), error);
    input.consume(used);
    if (in_header) header_bytes_ += used;
    return error;
  }

  // Beast limits each piece of a header that arrives in pieces, but not their sum.
  std::size_t header_bytes() const { return header_bytes_; }
  bool is_http_1_1() const { return version_ == 11; }

 private:
  void on_request_impl(beast::http::verb, Text method, Text target, int version,
                       error_code&) override {
    request_.method.assign(method.data(), method.size());
    request_.target.assign(target.data(), target.size());
    version_ = version;
  }

  void on_field_impl(beast::http::field field, Text name, Text value, error_code& error) override {
    if (is_header_done()) return;  // A trailer is not a header.
    if (field == beast::http::field::transfer_encoding && !equals_ignoring_case(value, "chunked")) {
      // Beast would take such a body for the next request.
      error = beast::http::error::bad_transfer_encoding;
    }
    request_.headers.add(name, value);
  }

  std::size_t on_body_impl(Text piece, error_code&) override {
    request_.body.append(piece.data(), piece.size());
    return piece.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t, Text piece, error_code& error) override {
    return on_body_impl(piece, error);
  }

  void on_response_impl(int, Text, int, error_code&) override {}
  void on_header_impl(error_code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, error_code&) override {}
  void on_finish_impl(error_code&) override {}

  Request& request_;
  std::size_t header_bytes_ = 0;
  int version_ = 0;
};

struct RequestReader::State {
  beast::flat_buffer input;
  std::optional<Parser> parser;
};

RequestReader::RequestReader(const Limits& limits)
    : limits_(limits), state_(std::make_unique<State>()) {
  start_next();
}

RequestReader::~RequestReader() = default;

std::span<char> RequestReader::space() {
  const bool in_large_body = state_->parser->is_header_done() && body_size() > body_read_bytes;
  const auto space = state_->input.prepare(in_large_body ? body_read_bytes : header_read_bytes);
  return {static_cast<char*>(space.data()), space.size()};
}

void RequestReader::received(std::size_t bytes) { state_->input.commit(bytes); }

RequestReader::Progress RequestReader::parse() {
  return state_->parser->is_header_done() ? parse_body() : parse_header();
}

RequestReader::Progress RequestReader::parse_header() {
  auto& [input, parser] = *state_;
  // Some clients send an empty line after a body.
  while (!parser->got_some() && input.size() != 0) {
    const char first = *static_cast<const char*>(input.data().data());
    if (first != '\r' && first != '\n') break;
    input.consume(1);
  }
  if (input.size() == 0) return Progress::NeedMore;

  const error_code error = parser->consume(input);
  if (parser->header_bytes() > limits_.max_header_bytes) return Progress::HeadersTooLarge;
  if (!error) return parser->is_done() ? Progress::Complete : Progress::HeaderRead;
  if (error == beast::http::error::need_more) return Progress::NeedMore;
  if (error == beast::http::error::header_limit) return Progress::HeadersTooLarge;
  return error == beast::http::error::body_limit ? Progress::BodyTooLarge : Progress::Malformed;
}

RequestReader::Progress RequestReader::parse_body() {
  auto& [input, parser] = *state_;
  error_code error;
  while (!error && !parser->is_done() && input.size() != 0) error = parser->consume(input);
  if (!error) return parser->is_done() ? Progress::Complete : Progress::NeedMore;
  if (error == beast::http::error::need_more) {
    // Beast waits without limit for the end of a chunk's own header, or of the trailers.
    return input.size() > limits_.max_header_bytes ? Progress::HeadersTooLarge : Progress::NeedMore;
  }
  return error == beast::http::error::body_limit ? Progress::BodyTooLarge : Progress::Malformed;
}

void RequestReader::start_next() {
  if (state_->input.capacity() > idle_buffer_bytes) state_->input.shrink_to_fit();
  if (request_.target.size() + request_.headers.wire_text().size() + request_.body.capacity() >
      idle_buffer_bytes) {
    // Assigning an empty string would keep the memory.
    Request emptied;
    std::swap(request_, emptied);
  }
  request_.method.clear();
  request_.headers.clear();
  request_.body.clear();
  state_->parser.emplace(request_, limits_);
}

void RequestReader::discard_input() { state_->input.clear(); }

void RequestReader::discard_body() { std::string().swap(request_.body); }

bool RequestReader::has_begun() const { return state_->parser->got_some(); }

bool RequestReader::has_unparsed_input() const { return state_->input.size() != 0; }

std::size_t RequestReader::body_size() const {
  const Parser& parser = *state_->parser;
  return parser.is_header_done() ? parser.content_length().value_or(request_.body.size()) : 0;
}

bool RequestReader::expects_continue() const {
  return state_->parser->is_http_1_1() && !has_unparsed_input() &&
         equals_ignoring_case(request_.header("Expect"), "100-continue");
}

bool RequestReader::keep_alive() const { return state_->parser->keep_alive(); }

}  // namespace freshet::http

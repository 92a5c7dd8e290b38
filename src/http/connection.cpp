#include "http/connection.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/deferred.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>

#include "base/log.hpp"
#include "base/packing.hpp"
#include "http/date.hpp"
#include "http/gzip.hpp"

namespace freshet::http {
namespace {

// The size of the read buffer between requests. Most requests fit in it.
constexpr std::size_t idle_buffer_bytes = std::size_t{4} << 10;
// The time-out for a client that holds up a stopping server, or that the server has no room for.
constexpr Duration short_timeout = std::chrono::seconds(3);

// Makes an awaited call return a tuple that starts with its error. Unlike use_awaitable, it
// allocates no coroutine frame.
constexpr auto no_throw = asio::as_tuple(asio::deferred);

using Serializer = beast::http::response_serializer<Response::body_type>;

constexpr std::string_view http2_preface = "PRI * HTTP/2.0";
constexpr std::string_view http2_advice =
    "Freshet speaks only HTTP/1.1. In Java, give the async client .protocol(Protocol.HTTP1_1), and "
    "KCL a PollingConfig. In JavaScript, give the client a NodeHttpHandler";

// An empty SETTINGS frame, and then GOAWAY with the error HTTP_1_1_REQUIRED and the advice.
Bytes http2_refusal() {
  constexpr std::uint8_t settings = 4;
  constexpr std::uint8_t go_away = 7;
  constexpr std::uint64_t http_1_1_required = 13;
  Bytes frames;
  const auto add_frame = [&](std::uint8_t type, const Bytes& payload) {
    pack(frames, static_cast<std::uint32_t>(payload.size() << 8 | type));
    // It has no flags, and is for the whole connection.
    frames.append(5, '\0').append(payload);
  };
  Bytes reason;
  pack(reason, http_1_1_required);
  add_frame(settings, "");
  add_frame(go_away, reason.append(http2_advice));
  return frames;
}

// Adds the headers that are the server's to set, and drops a body that HTTP forbids.
void complete(Response& response, Verb method, bool keep_alive) {
  replace_line_breaks(response);
  response.insert(Field::date, current_date());
  const bool has_content =
      response.result() != Status::no_content && response.result() != Status::not_modified;
  if (has_content) response.content_length(response.body().size());
  if (!has_content || method == Verb::head) response.body().clear();
  // An HTTP/1.0 client closes unless it is told otherwise.
  response.insert(Field::connection, keep_alive ? "keep-alive" : "close");
}

}  // namespace

Connection::Connection(Socket socket, ServerState& server)
    : server_(server),
      stream_(std::move(socket)),
      buffer_(server.limits.max_header_bytes),
      share_(server.budget),
      surplus_(++server.connections > server.limits.max_connections) {}

Connection::~Connection() { --server_.connections; }

Awaitable<void> Connection::serve() {
  beast::error_code error;
  std::ignore = stream_.socket.set_option(asio::ip::tcp::no_delay(true), error);
  if (server_.tls) {
    stream_.tls.emplace(stream_.socket, *server_.tls);
    std::tie(error) =
        co_await stream_.tls->async_handshake(asio::ssl::stream_base::server, no_throw);
    if (error) co_return;
  }

  std::optional<Refusal> refusal;
  for (bool open = true; open && !winding_down_; release_memory()) {
    wait_for(Wait::NextRequest);
    error = co_await read_request();
    if (error == beast::http::error::bad_version && unread().starts_with(http2_preface)) {
      co_await decline_http2();
      co_return;
    }
    if (error) refusal = refusal_for(error);
    // A time-out can close the socket just after a read ends. A request that cannot be answered
    // must not take effect.
    if ((error && !refusal) || !stream_.socket.is_open()) co_return;

    wait_for(Wait::Handler);
    Request& request = parser_->get();
    Response response;
    if (refusal) {
      std::string().swap(request.body());
      response = server_.handler.refuse(*refusal);
    } else {
      response = co_await server_.handler.answer(request, server_.budget);
    }
    if (response.result_int() == no_response_status) co_return;

    wait_for(Wait::Client);
    open = !refusal && !winding_down_ && parser_->keep_alive();
    share_.add_response(response.body().size());
    complete(response, request.method(), open);
    Serializer serializer(response);
    error = std::get<0>(co_await beast::http::async_write(stream_, serializer, no_throw));
    if (error) co_return;
  }
  if (refusal || buffer_.size() != 0) co_await linger();
}

// Leaves the request in `parser_`. The error bad_alloc means that the server has no room for it.
Awaitable<beast::error_code> Connection::read_request() {
  beast::error_code error;
  // This reads the header, and as much of the body as arrives with it.
  do {
    start_parser();
    error =
        std::get<0>(co_await beast::http::async_read_some(stream_, buffer_, *parser_, no_throw));
  } while (error == beast::http::error::bad_method && skip_empty_lines());
  if (!error && surplus_) error = beast::http::error::bad_alloc;
  if (!error && !parser_->is_done()) error = co_await read_rest_of_body();
  if (!error && !charge_for_inflating()) error = beast::http::error::bad_alloc;
  co_return error;
}

Awaitable<beast::error_code> Connection::read_rest_of_body() {
  if (parser_->expects_continue()) {
    const Response go_on(Status::continue_, 11);
    Serializer serializer(go_on);
    const auto [error, sent] = co_await beast::http::async_write(stream_, serializer, no_throw);
    if (error) co_return error;
  }
  // Beast reads as much at a time as the buffer has room for.
  if (parser_->content_length_remaining().value_or(buffer_.max_size()) > buffer_.capacity()) {
    buffer_.reserve(buffer_.max_size());
  }
  co_return std::get<0>(co_await beast::http::async_read(stream_, buffer_, *parser_, no_throw));
}

// Closing a socket with unread input resets it, and most clients read nothing until they have sent
// everything. So this discards what the client still sends, or it would never see the response.
Awaitable<void> Connection::linger() {
  wait_for(Wait::Client);
  beast::error_code error;
  // Every response states its length, so no client needs TLS's own closing message.
  std::ignore = stream_.socket.shutdown(Socket::shutdown_send, error);
  buffer_.clear();
  const auto scratch = buffer_.prepare(std::min(idle_buffer_bytes, buffer_.max_size()));
  while (!error) error = std::get<0>(co_await stream_.socket.async_read_some(scratch, no_throw));
}

// Few clients show the advice, so the log has it too.
Awaitable<void> Connection::decline_http2() {
  log::warning(fmt::format("A client tried HTTP/2. {}", http2_advice));
  wait_for(Wait::Client);
  const Bytes frames = http2_refusal();
  co_await asio::async_write(stream_, asio::buffer(frames), no_throw);
  co_await linger();
}

std::string_view Connection::unread() const {
  return {static_cast<const char*>(buffer_.data().data()), buffer_.size()};
}

void Connection::start_parser() {
  buffer_.reserve(std::min(idle_buffer_bytes, buffer_.max_size()));
  parser_.emplace(server_.limits, share_);
  // A surplus connection is refused on its header alone.
  parser_->eager(!surplus_);
}

// Some clients send an empty line after a body, which Beast takes for a bad method. Returns whether
// the buffer began with one.
bool Connection::skip_empty_lines() {
  const std::string_view input = unread();
  const std::size_t empty = std::min(input.find_first_not_of("\r\n"), input.size());
  buffer_.consume(empty);
  return empty != 0;
}

// Charges a gzipped body at the size that it will inflate to. Returns whether the budget has room.
bool Connection::charge_for_inflating() {
  const Request& request = parser_->get();
  if (!is_gzipped(request)) return true;
  const std::size_t inflated = gunzipped_size(request.body());
  // A body that claims to be over the limit will be refused without being inflated.
  return inflated > server_.limits.max_body_bytes || share_.grow_to(inflated);
}

void Connection::release_memory() {
  parser_.reset();
  share_.release();
  if (buffer_.capacity() > 2 * idle_buffer_bytes) buffer_.shrink_to_fit();
}

void Connection::age(Duration elapsed) {
  if (wait_ == Wait::Handler) return;
  if (wait_ == Wait::NextRequest && !is_idle()) wait_for(Wait::Client);
  if (waited_ >= timeout()) close();
  waited_ += elapsed;
}

void Connection::wind_down() {
  winding_down_ = true;
  waited_ = {};
  if (is_idle()) close();
}

void Connection::wait_for(Wait wait) {
  wait_ = wait;
  waited_ = {};
}

bool Connection::is_idle() const {
  return wait_ == Wait::NextRequest && !(parser_ && parser_->got_some());
}

Duration Connection::timeout() const {
  const Duration usual =
      is_idle() ? server_.limits.idle_timeout : server_.limits.slow_client_timeout;
  return winding_down_ || surplus_ ? std::min(usual, short_timeout) : usual;
}

// The read or write that serve() is waiting for then fails.
void Connection::close() {
  beast::error_code ignored;
  std::ignore = stream_.socket.close(ignored);
}

}  // namespace freshet::http

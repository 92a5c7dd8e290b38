#include "http/client.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>
#include <poll.h>

#include "http/stream.hpp"
#include "http/tls.hpp"

namespace freshet::http {
namespace {

constexpr std::size_t max_response_bytes = std::size_t{64} << 20;
constexpr std::uint32_t max_response_header_bytes = 64 << 10;
constexpr std::size_t response_buffer_bytes = std::size_t{16} << 10;

// Makes the handshake fail unless the certificate is for this address or name.
void expect_host(SSL* session, const std::string& host) {
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
  X509_VERIFY_PARAM_set1_host(SSL_get0_param(session), host.c_str(), host.size());
  SSL_set_tlsext_host_name(session, host.c_str());
}

}  // namespace

// One connection, and the event loop that runs its coroutines on the caller's thread.
class Client::Link {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // Runs one of the coroutines below to its end. Throws what it throws, or timed_out.
  void run(Awaitable<void> work, Deadline deadline) {
    std::exception_ptr failure;
    asio::co_spawn(context_.get_executor(), std::move(work),
                   [&failure](const std::exception_ptr& thrown) { failure = thrown; });
    context_.restart();
    context_.run_until(deadline);
    if (!context_.stopped()) {
      stream_.socket.close();
      context_.run();
      throw beast::system_error(asio::error::timed_out);
    }
    if (failure) std::rethrow_exception(failure);
  }

  Awaitable<void> connect(const Url& server, const ClientOptions& options) {
    using asio::ip::tcp;
    const auto addresses = tcp::resolver(context_).resolve(server.host, std::to_string(server.port),
                                                           tcp::resolver::numeric_service);
    co_await asio::async_connect(stream_.socket, addresses, use_awaitable);
    stream_.socket.set_option(tcp::no_delay(true));
    buffer_.reserve(response_buffer_bytes);
    if (!server.secure) co_return;

    auto& tls = stream_.tls.emplace(stream_.socket, client_tls_context(options));
    expect_host(tls.native_handle(), server.host);
    beast::error_code error;
    co_await tls.async_handshake(asio::ssl::stream_base::client,
                                 asio::redirect_error(use_awaitable, error));
    if (error.category() == asio::error::get_ssl_category()) {
      const long verdict = SSL_get_verify_result(tls.native_handle());
      throw TlsError(fmt::format(
          "no secure connection to {}: {}", server.origin(),
          verdict == X509_V_OK ? error.message() : X509_verify_cert_error_string(verdict)));
    }
    if (error) throw beast::system_error(error);
  }

  Awaitable<void> exchange(const Request& request, Response& response) {
    beast::error_code error;
    beast::http::request_serializer<Request::body_type> serializer(request);
    co_await beast::http::async_write(stream_, serializer, use_awaitable);
    do {
      beast::http::response_parser<Response::body_type> parser;
      parser.header_limit(max_response_header_bytes);
      parser.body_limit(max_response_bytes);
      parser.skip(request.method() == Verb::head);
      co_await beast::http::async_read(stream_, buffer_, parser,
                                       asio::redirect_error(use_awaitable, error));
      // Many servers end a response by closing the socket without TLS's own closing message.
      if (error == asio::ssl::error::stream_truncated) {
        error = beast::http::error::end_of_stream;
        if (parser.got_some()) parser.put_eof(error);
      }
      if (error) throw beast::system_error(error);
      keep_alive_ = parser.keep_alive();
      response = parser.release();
    } while (beast::http::to_status_class(response.result_int()) ==
             beast::http::status_class::informational);
  }

  // Between exchanges, anything to read means that the server has closed the connection.
  bool is_reusable() {
    pollfd watched{.fd = stream_.socket.native_handle(), .events = POLLIN};
    return keep_alive_ && buffer_.size() == 0 && poll(&watched, 1, 0) == 0;
  }

 private:
  asio::io_context context_{1};
  Stream stream_{Socket(context_)};
  beast::flat_buffer buffer_;
  bool keep_alive_ = false;
};

Client::Client(Url server, ClientOptions options)
    : server_(std::move(server)), options_(std::move(options)) {}

Client::~Client() = default;

Response Client::send(Request request) {
  if (!find_header(request, "Host")) request.set(Field::host, server_.authority());
  request.prepare_payload();
  replace_line_breaks(request);

  const Link::Deadline deadline = std::chrono::steady_clock::now() + options_.timeout;
  // Only a link that completes its exchange is put back.
  std::unique_ptr<Link> link = std::move(link_);
  bool connected = link && link->is_reusable();
  try {
    if (!connected) {
      link = std::make_unique<Link>();
      link->run(link->connect(server_, options_), deadline);
      connected = true;
    }
    Response response;
    link->run(link->exchange(request, response), deadline);
    link_ = std::move(link);
    return response;
  } catch (const beast::system_error& failure) {
    throw NetworkError(fmt::format("{} {}: {}", connected ? "no answer from" : "cannot reach",
                                   server_.origin(), failure.code().message()),
                       connected);
  }
}

}  // namespace freshet::http

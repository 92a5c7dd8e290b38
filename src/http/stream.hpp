#pragma once

#include <optional>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include "http/handler.hpp"

namespace freshet::http {

using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

// A socket that may speak TLS, as one of Beast's AsyncStreams. With one type for both, the code
// above it is neither a template nor compiled twice.
struct Stream {
  using executor_type = Executor;

  explicit Stream(Socket connected) : socket(std::move(connected)) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  Executor get_executor() { return socket.get_executor(); }

  template <class Buffers, class Completion>
  void async_read_some(const Buffers& buffers, Completion&& completion) {
    tls ? tls->async_read_some(buffers, std::forward<Completion>(completion))
        : socket.async_read_some(buffers, std::forward<Completion>(completion));
  }

  template <class Buffers, class Completion>
  void async_write_some(const Buffers& buffers, Completion&& completion) {
    tls ? tls->async_write_some(buffers, std::forward<Completion>(completion))
        : socket.async_write_some(buffers, std::forward<Completion>(completion));
  }

  Socket socket;
  std::optional<asio::ssl::stream<Socket&>> tls;
};

}  // namespace freshet::http

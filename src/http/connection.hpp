#pragma once

#include <atomic>
#include <cstddef>
#include <optional>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/intrusive/list_hook.hpp>

#include "base/time.hpp"
#include "http/byte_budget.hpp"
#include "http/handler.hpp"
#include "http/limits.hpp"
#include "http/request_parser.hpp"
#include "http/stream.hpp"

namespace freshet::http {

// What all of a server's connections share.
struct ServerState {
  Handler& handler;
  const Limits limits;
  // Absent if the server speaks plain HTTP.
  std::optional<asio::ssl::context> tls;
  ByteBudget budget{limits.max_bytes_in_flight};
  std::atomic<std::size_t> connections = 0;
};

// One client's requests, answered in order. Only its socket's I/O thread may touch it. It leaves
// that thread's list of connections when it is destroyed.
class Connection : public boost::intrusive::list_base_hook<
                       boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  Connection(Socket socket, ServerState& server);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Answers requests until either side ends the connection.
  Awaitable<void> serve();

  // Counts `elapsed` against the current time-out, and closes the socket if that has run out. Time
  // passes only through this call, so that a request needs neither a timer nor the clock.
  void age(Duration elapsed);
  // Ends the connection: at once if it is idle, and otherwise after the current request.
  void wind_down();

 private:
  // What the connection is waiting for, which decides its time-out.
  enum class Wait { NextRequest, Client, Handler };

  Awaitable<beast::error_code> read_request();
  Awaitable<beast::error_code> read_rest_of_body();
  Awaitable<void> linger();
  Awaitable<void> decline_http2();
  std::string_view unread() const;
  void start_parser();
  bool skip_empty_lines();
  bool charge_for_inflating();
  void release_memory();

  void wait_for(Wait wait);
  bool is_idle() const;
  Duration timeout() const;
  void close();

  ServerState& server_;
  Stream stream_;
  beast::flat_buffer buffer_;
  ByteBudget::Share share_;
  std::optional<RequestParser> parser_;
  Wait wait_ = Wait::NextRequest;
  Duration waited_{};
  // Whether it is beyond the limit on connections, and was accepted only to be told so.
  const bool surplus_;
  bool winding_down_ = false;
};

}  // namespace freshet::http

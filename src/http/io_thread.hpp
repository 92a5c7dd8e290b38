#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/intrusive/list.hpp>

#include "http/connection.hpp"

namespace freshet::http {

// An event loop and the connections that live on it, which no other thread touches.
class IoThread {
 public:
  explicit IoThread(ServerState& server);

  Executor executor() { return context_.get_executor(); }
  // Runs the loop on the calling thread, until stop() has been called and the last connection has
  // ended.
  void run();

  // Starts to serve a socket that was made with executor(). Any thread may call it.
  void adopt(Socket socket);
  // Winds down every connection. Any thread may call it.
  void stop();

 private:
  Awaitable<void> serve(Socket socket);
  void age_connections_periodically();
  bool is_drained() const { return stopping_ && connections_.empty(); }

  ServerState& server_;
  // The hint tells Asio that only one thread runs this loop.
  asio::io_context context_{1};
  asio::steady_timer ticker_{context_};
  boost::intrusive::list<Connection, boost::intrusive::constant_time_size<false>> connections_;
  bool stopping_ = false;
};

}  // namespace freshet::http

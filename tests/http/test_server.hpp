#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <string>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/mutex.hpp"
#include "http/handler.hpp"
#include "http/server.hpp"

namespace freshet::http {

inline Response ok(std::string body) { return {Status::ok, 11, std::move(body)}; }

// Answers one held request. Call it once, from any thread.
using Responder = std::function<void(Response)>;

// Echoes each request, but holds those for /hold until the test answers them.
class EchoHandler : public Handler {
 public:
  // Waits for the next request for /hold.
  Responder held() {
    Lock lock(mutex_);
    while (held_.empty()) lock.wait(changed_);
    Responder responder = std::move(held_.front());
    held_.pop_front();
    return responder;
  }

  Awaitable<Response> answer(const Request& request, const ByteBudget& /*budget*/) override {
    if (request.target() == "/hold") co_return co_await hold();
    Response response = ok(std::string(request.method_string()) + ' ' +
                           std::string(request.target()) + ' ' + request.body());
    response.set(Field::content_type, "text/plain");
    response.set("Echo", header(request, "echo"));
    co_return response;
  }

  Response refuse(Refusal refusal) override {
    if (refusal == Refusal::Malformed) return {Status{400}, 11, "malformed"};
    if (refusal == Refusal::HeadersTooLarge) return {Status{431}, 11, "headers"};
    if (refusal == Refusal::BodyTooLarge) return {Status{413}, 11, "body"};
    return {Status{503}, 11, "overloaded"};
  }

 private:
  // The timer never expires: cancelling it is what resumes the coroutine.
  Awaitable<Response> hold() {
    const Executor executor = co_await asio::this_coro::executor;
    asio::steady_timer wait(executor, asio::steady_timer::time_point::max());
    Response response;
    offer([&response, &wait, executor](Response given) {
      response = std::move(given);
      asio::post(executor, [&wait] { wait.cancel(); });
    });
    beast::error_code cancelled;
    co_await wait.async_wait(asio::redirect_error(use_awaitable, cancelled));
    co_return response;
  }

  void offer(Responder responder) {
    const Lock lock(mutex_);
    held_.push_back(std::move(responder));
    changed_.notify_all();
  }

  Mutex mutex_;
  std::condition_variable changed_;
  std::deque<Responder> held_ GUARDED_BY(mutex_);
};

// A real server with an EchoHandler, on a free port.
class TestServer {
 public:
  explicit TestServer(ServerOptions options = {})
      : server_(on_free_port(std::move(options)), handler_), thread_([this] { server_.run(); }) {}
  ~TestServer() { server_.stop(); }

  Server* operator->() { return &server_; }
  Responder held() { return handler_.held(); }
  void join() { thread_.join(); }

 private:
  static ServerOptions on_free_port(ServerOptions options) {
    options.port = 0;
    return options;
  }

  EchoHandler handler_;
  Server server_;
  std::jthread thread_;
};

}  // namespace freshet::http

#pragma once

#include <exception>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include <boost/asio/co_spawn.hpp>

#include "base/mutex.hpp"
#include "http/handler.hpp"

namespace freshet::http {

// Has a handler answer requests with no network between, and each calling thread as an I/O thread.
// Safe to share between threads.
class Caller {
 public:
  explicit Caller(std::unique_ptr<Handler> handler) : handler_(std::move(handler)) {}

  Response send(const Request& request) {
    const ByteBudget budget(Limits{}.max_bytes_in_flight);
    asio::io_context& context = own_context();
    context.restart();
    Response response;
    asio::co_spawn(context.get_executor(), handler_->answer(request, budget),
                   [&](const std::exception_ptr& thrown, Response answer) {
                     if (thrown) std::rethrow_exception(thrown);
                     response = std::move(answer);
                   });
    context.run();
    return response;
  }

 private:
  asio::io_context& own_context() {
    const Lock lock(mutex_);
    return contexts_[std::this_thread::get_id()];
  }

  Mutex mutex_;
  // A context opens several descriptors, so each thread keeps its own between calls.
  std::map<std::thread::id, asio::io_context> contexts_ GUARDED_BY(mutex_);
  std::unique_ptr<Handler> handler_;
};

}  // namespace freshet::http

#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "api/protocol/operation.hpp"
#include "http/handler.hpp"

namespace freshet::server {

// Resumes a coroutine from another thread. The guard keeps its I/O thread from ending, and its
// context from being destroyed, while post() is still waking it.
template <class Continuation>
void resume_on_io_thread(Continuation continuation) {
  const auto guard = boost::asio::make_work_guard(continuation.get_executor());
  boost::asio::post(std::move(continuation));
}

// Worker threads for one kind of request, behind a bound on how many may wait for them.
// Safe to share between threads.
class Lane {
 public:
  // The threads start at once, since there may be no memory for their stacks later.
  Lane(std::size_t threads, std::size_t max_waiting) : max_waiting_(max_waiting), pool_(threads) {}

  // A new request should be turned away while this is true.
  bool is_full() const { return waiting_ >= max_waiting_; }

  // Runs `task()` on a worker, and then resumes the caller on its own I/O thread. The task must not
  // throw, and must last until then.
  template <class Task>
  http::Awaitable<void> run(const Task& task) {
    const auto hand_over = [this, &task](auto resume) {
      ++waiting_;
      boost::asio::post(pool_, [this, &task, resume = std::move(resume)]() mutable {
        --waiting_;
        task();
        resume_on_io_thread(std::move(resume));
      });
    };
    return boost::asio::async_initiate<decltype(http::use_awaitable), void()>(hand_over,
                                                                              http::use_awaitable);
  }

 private:
  const std::size_t max_waiting_;
  std::atomic<std::size_t> waiting_ = 0;
  boost::asio::thread_pool pool_;
};

// Decides where a request runs, from its operation, its size and the backend alone. Each kind of
// work has threads of its own, so that no kind can take all of those that another needs.
class Lanes {
 public:
  explicit Lanes(bool database_is_local) : database_is_local_(database_is_local) {}

  // Null if the request may stay on its I/O thread. `body_bytes` is its size once inflated.
  Lane* choose(api::Work work, std::size_t body_bytes);
  // Renders the answers of finished writes that may hold many items.
  Lane& for_large_answers() { return large_answers_; }

 private:
  const bool database_is_local_;
  Lane short_reads_{8, 1024};
  Lane partition_reads_{8, 1024};
  Lane long_reads_{8, 1024};
  // Few threads, since each may hold tens of megabytes.
  Lane large_reads_{2, 1024};
  Lane large_answers_{1, 1024};
  // A few searches use all of the bandwidth that memory has.
  Lane vector_searches_{4, 1024};
  // SQLite makes one change at a time, so more threads would only wait for each other.
  Lane changes_{database_is_local_ ? 1U : 8U, 1024};
  // Two, so that one account's long restore does not hold up every other.
  Lane copies_{2, 1024};
  Lane reports_{4, 1024};
  Lane huge_bodies_{1, 64};
  Lane jobs_{1, 64};
};

}  // namespace freshet::server

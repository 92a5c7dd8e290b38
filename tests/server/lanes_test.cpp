#include "server/lanes.hpp"

#include <atomic>
#include <latch>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <doctest/doctest.h>

namespace freshet::server {
namespace {

template <class Task>
http::Awaitable<void> run_and_count(Lane& lane, const Task& task, int& resumed) {
  co_await lane.run(task);
  ++resumed;
}

TEST_CASE("a lane runs tasks side by side, is full once enough wait, and finishes all it took") {
  Lane lane(2, 3);
  boost::asio::io_context io_thread;
  int resumed = 0;
  const auto start = [&](const auto& task) {
    co_spawn(io_thread.get_executor(), run_and_count(lane, task, resumed), boost::asio::detached);
    io_thread.poll();
  };

  std::latch started(2);
  std::latch released(1);
  const auto block = [&] {
    started.count_down();
    released.wait();
  };
  start(block);
  start(block);
  started.wait();

  std::atomic<int> finished = 0;
  const auto finish = [&] { ++finished; };
  for (int i = 0; i < 3; ++i) {
    CHECK_FALSE(lane.is_full());
    start(finish);
  }
  CHECK(lane.is_full());
  CHECK(finished == 0);

  released.count_down();
  io_thread.run();
  CHECK(finished == 3);
  CHECK(resumed == 5);
  CHECK_FALSE(lane.is_full());
}

}  // namespace
}  // namespace freshet::server

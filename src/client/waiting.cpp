#include "client/waiting.hpp"

#include <csignal>
#include <future>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>

namespace freshet::client {

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

void pause(Duration duration, const std::stop_token& stop) {
  std::promise<void> stopped;
  const std::stop_callback wake(stop, [&] { stopped.set_value(); });
  stopped.get_future().wait_for(duration);
  throw_if_stopped(stop);
}

struct StopOnSignal::Watcher {
  boost::asio::thread_pool thread{1};
  boost::asio::signal_set signals{thread, SIGINT, SIGTERM};
};

StopOnSignal::StopOnSignal() : watcher_(std::make_unique<Watcher>()) {
  watcher_->signals.async_wait([this](boost::system::error_code cancelled, int) {
    if (!cancelled) source_.request_stop();
  });
  // The first signal must not fail a write to a full pipe, and the second must end the process.
  // Asio's signal_set has no flags for these in Boost 1.81.
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    action.sa_flags |= static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(number, &action, nullptr);
  }
}

StopOnSignal::~StopOnSignal() = default;

}  // namespace freshet::client

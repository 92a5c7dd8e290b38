#include "client/runtime/runtime_api.hpp"

#include <chrono>
#include <condition_variable>
#include <optional>
#include <string_view>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/mutex.hpp"
#include "client/sdk/json.hpp"
#include "client/waiting.hpp"
#include "http/handler.hpp"
#include "http/server.hpp"

namespace freshet::client {
namespace {

using Clock = std::chrono::steady_clock;
using Timer = boost::asio::steady_timer;

constexpr std::string_view runtime_root = "/2018-06-01/runtime/";

http::Response json_response(http::Status status, std::string body) {
  http::Response response(status, 11, std::move(body));
  response.insert(http::Field::content_type, "application/json");
  return response;
}

http::Response accepted() { return json_response(http::Status::accepted, R"({"status":"OK"})"); }

http::Response api_error(http::Status status, std::string_view type, std::string_view message) {
  return json_response(status, json_text({{"errorMessage", message}, {"errorType", type}}));
}

// Tracing libraries need this header. Since it says "not sampled", they send nothing.
std::string trace_id(std::string request_id, Instant now) {
  std::erase(request_id, '-');
  return fmt::format("Root=1-{:08x}-{:.24};Parent={:.16};Sampled=0", micros_of(now) / 1'000'000,
                     request_id, request_id);
}

http::ServerOptions on_loopback() {
  // A runtime's connection is quiet for as long as its handler runs.
  return {.host = "127.0.0.1",
          .port = 0,
          .stops_on_signal = false,
          .limits = {.max_body_bytes = max_answer_bytes, .idle_timeout = std::chrono::hours(24)}};
}

}  // namespace

// Where a thread that has an event meets the process's requests.
class RuntimeApi::Exchange final : public http::Handler {
 public:
  explicit Exchange(std::string function_arn) : function_arn_(std::move(function_arn)) {}

  Invocation invoke(const std::string& event, Timeouts timeouts, const std::stop_token& stop) {
    Lock lock(mutex_);
    call_ = {.event = event, .timeout = timeouts.answer, .deadline = Clock::now() + timeouts.start};
    wake_poller();
    while (!call_->result && closed_by_.empty()) {
      if (Clock::now() >= call_->deadline) {
        closed_by_ = call_->is_taken()
                         ? fmt::format("timed out after {:g}s",
                                       std::chrono::duration<double>(call_->timeout).count())
                         : "it did not ask for an event in time";
      } else {
        lock.wait_until(changed_, call_->deadline);
      }
    }
    const Call call = *std::exchange(call_, std::nullopt);
    if (call.result) return *call.result;
    throw_if_stopped(stop);
    return {.reached = call.is_taken(), .failure = closed_by_};
  }

  void close(std::string cause) {
    const Lock lock(mutex_);
    if (closed_by_.empty()) closed_by_ = std::move(cause);
    changed_.notify_one();
    wake_poller();
  }

  bool is_closed() const {
    const Lock lock(mutex_);
    return !closed_by_.empty();
  }

  http::Awaitable<http::Response> answer(const http::Request& request,
                                         const http::ByteBudget&) override {
    // No web page may take an event. A browser sends this header, or else another host's name.
    if (http::find_header(request, "Sec-Fetch-Site") || !is_for_loopback(request)) {
      co_return api_error(http::Status::forbidden, "Forbidden", "This is for a local runtime");
    }
    const std::string_view path = http::path(request);
    const std::string_view route =
        path.starts_with(runtime_root) ? path.substr(runtime_root.size()) : "";
    if (request.method() != http::Verb::get || route != "invocation/next") {
      co_return take_report(request.method() == http::Verb::post ? route : "", request.body());
    }

    const auto executor = co_await boost::asio::this_coro::executor;
    const auto poller = std::make_shared<Timer>(executor, Clock::time_point::max());
    start_polling(poller);
    while (true) {
      std::optional<http::Response> response = poll(poller);
      if (response) co_return *std::move(response);
      boost::system::error_code woken;
      co_await poller->async_wait(boost::asio::redirect_error(http::use_awaitable, woken));
    }
  }

  http::Response refuse(http::Refusal refusal) override {
    if (refusal != http::Refusal::BodyTooLarge) {
      return api_error(http::Status::bad_request, "InvalidRequest", "The request is malformed");
    }
    const Lock lock(mutex_);
    if (is_answer_due()) finish({.failure = "its answer is over 6 MB"});
    return api_error(http::Status::payload_too_large, "RequestEntityTooLarge", "Over 6 MB");
  }

 private:
  struct Call {
    std::string event;
    Duration timeout;
    Clock::time_point deadline;
    std::string request_id;
    std::optional<Invocation> result;

    bool is_taken() const { return !request_id.empty(); }
  };

  static bool is_for_loopback(const http::Request& request) {
    const std::string_view host = http::find_header(request, "Host").value_or("127.0.0.1");
    return host.substr(0, host.find(':')) == "127.0.0.1";
  }

  // A request for an event replaces any earlier one, whose client may have gone.
  void start_polling(const std::shared_ptr<Timer>& poller) {
    const Lock lock(mutex_);
    if (is_answer_due()) finish({.failure = "it asked for the next event without answering"});
    wake_poller();
    poller_ = poller;
  }

  // Nullopt if the request must go on waiting.
  std::optional<http::Response> poll(const std::shared_ptr<Timer>& poller) {
    const Lock lock(mutex_);
    if (!closed_by_.empty() || poller_.lock() != poller) {
      return api_error(http::Status::gone, "InvalidStateTransition", "No event will come");
    }
    if (!call_ || call_->is_taken()) return std::nullopt;

    call_->request_id = new_request_id();
    call_->deadline = Clock::now() + call_->timeout;
    changed_.notify_one();
    const Instant now = wall_clock_now();
    http::Response response = json_response(http::Status::ok, std::move(call_->event));
    response.insert("Lambda-Runtime-Aws-Request-Id", call_->request_id);
    response.insert("Lambda-Runtime-Deadline-Ms",
                    std::to_string(micros_of(now + call_->timeout) / 1000));
    response.insert("Lambda-Runtime-Invoked-Function-Arn", function_arn_);
    response.insert("Lambda-Runtime-Trace-Id", trace_id(call_->request_id, now));
    return response;
  }

  http::Response take_report(std::string_view route, const std::string& body) {
    if (route == "init/error") {
      close(reported_error(body));
      return accepted();
    }
    const bool is_error = route.ends_with("/error");
    if (!route.starts_with("invocation/") || (!is_error && !route.ends_with("/response"))) {
      return api_error(http::Status::not_found, "NotFound", "The Runtime API has no such route");
    }
    const Lock lock(mutex_);
    if (!is_answer_due() || !route.starts_with("invocation/" + call_->request_id + '/')) {
      return api_error(http::Status::bad_request, "InvalidRequestID", "Invalid request ID");
    }
    Invocation result;
    if (is_error) {
      result.failure = reported_error(body);
    } else {
      result.answer = body;
    }
    finish(std::move(result));
    return accepted();
  }

  bool is_answer_due() const REQUIRES_LOCK(mutex_) {
    return call_ && call_->is_taken() && !call_->result;
  }

  void finish(Invocation result) REQUIRES_LOCK(mutex_) {
    call_->result = std::move(result);
    changed_.notify_one();
  }

  void wake_poller() REQUIRES_LOCK(mutex_) {
    if (const auto poller = poller_.lock()) {
      boost::asio::post(poller->get_executor(), [poller] { poller->cancel(); });
    }
  }

  const std::string function_arn_;
  mutable Mutex mutex_;
  std::condition_variable changed_;
  std::optional<Call> call_ GUARDED_BY(mutex_);
  std::string closed_by_ GUARDED_BY(mutex_);
  // The request for the next event sleeps on this timer.
  std::weak_ptr<Timer> poller_ GUARDED_BY(mutex_);
};

struct RuntimeApi::Parts {
  explicit Parts(std::string function_arn) : exchange(std::move(function_arn)) {}

  Exchange exchange;
  http::Server server{on_loopback(), exchange};
  std::jthread thread{[this] { server.run(); }};
};

RuntimeApi::RuntimeApi(std::string function_arn)
    : parts_(std::make_unique<Parts>(std::move(function_arn))) {}

// NOLINTNEXTLINE(bugprone-exception-escape): waking a request throws only if memory runs out.
RuntimeApi::~RuntimeApi() {
  close("stopped");
  parts_->server.stop();
}

std::string RuntimeApi::address() const {
  return fmt::format("127.0.0.1:{}", parts_->server.port());
}

Invocation RuntimeApi::invoke(const std::string& event, Timeouts timeouts,
                              const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { close("stopped"); });
  return parts_->exchange.invoke(event, timeouts, stop);
}

void RuntimeApi::close(std::string cause) { parts_->exchange.close(std::move(cause)); }

bool RuntimeApi::is_closed() const { return parts_->exchange.is_closed(); }

}  // namespace freshet::client

#include "api/service.hpp"

#include <boost/asio/post.hpp>

#include "api/bodies.hpp"
#include "api/browser_policy.hpp"
#include "api/errors.hpp"
#include "api/faults.hpp"
#include "api/gate.hpp"
#include "api/router.hpp"
#include "api/timer.hpp"
#include "api/workers.hpp"
#include "base/log.hpp"
#include "engine/engine.hpp"

namespace freshet::api {
namespace {

// Parsing more than this would hold up the I/O thread's other connections.
constexpr std::size_t large_body_bytes = std::size_t{256} << 10;
// Parsing can take nine times a body's size, so bodies larger than this take turns.
constexpr std::size_t huge_body_bytes = std::size_t{1} << 20;

template <class Step>
void or_fail(const Reply& reply, const Step& step) {
  try {
    step();
  } catch (const ApiError& error) {
    reply.fail(error);
  } catch (...) {
    reply.fail(std::current_exception());
  }
}

}  // namespace

// Takes a request through its checks to its operation, on the thread where that belongs.
class Service::Dispatcher {
 public:
  Dispatcher(engine::Engine& engine, engine::Scheduler& scheduler, Metrics& metrics,
             Options options)
      : facilities_{engine, scheduler, metrics, faults_, options.test_controls},
        router_(metrics, options.test_controls),
        browser_policy_(options.cors, options.loopback),
        gate_(std::move(options.credentials), options.shared),
        is_local_(engine.is_local()) {}

  void handle(const http::Request& request, const Responder& responder) {
    const Endpoint& endpoint = router_.find(request);
    Reply reply(request, responder, *endpoint.meter);
    or_fail(reply, [&] {
      if (browser_policy_.admit(request)) reply.allow_origin();
      if (Workers* workers = workers_for(endpoint.route.runs, reply)) {
        hand_over(*workers, reply, [this, &endpoint, reply] { serve(endpoint, reply); });
      } else {
        serve(endpoint, reply);
      }
    });
  }

  Meter& refusals() const { return router_.unknown_meter(); }

 private:
  // Null for the I/O thread.
  Workers* workers_for(Runs runs, const Reply& reply) {
    const std::size_t size = plain_size(reply.request());
    if (size > huge_body_bytes) return &huge_body_workers_;
    const bool small = size <= large_body_bytes;
    switch (runs) {
      case Runs::OnIoThread:
        return small ? nullptr : &workers_;
      case Runs::AsSmallRead:
        return small && is_local_ ? nullptr : &read_workers_;
      case Runs::AsLargeRead:
        return &large_read_workers_;
      case Runs::AsSmallChange:
        return &workers_;
      case Runs::Apart:
        return &slow_workers_;
      case Runs::OnWorker:
        break;
    }
    return &workers_;
  }

  template <class Step>
  static void hand_over(Workers& workers, const Reply& reply, Step step) {
    if (!workers.try_post([reply, step = std::move(step)] { or_fail(reply, step); })) {
      throw overloaded();
    }
  }

  // AWS looks at the JSON, then the target, then the signature. An unknown target's route is open
  // to anyone, which keeps that order.
  void serve(const Endpoint& endpoint, const Reply& reply) {
    const bool may_answer_much =
        endpoint.is_aws_operation && endpoint.route.runs != Runs::OnIoThread;
    if (may_answer_much && reply.answers_are_backed_up()) throw overloaded();
    const JsonDocument body = parse_body(reply.request(), endpoint.is_aws_operation);
    const Namespace caller = gate_.admit(reply.request(), endpoint.access);
    if (endpoint.is_aws_operation) {
      if (const auto fault = faults_.take(caller.account, endpoint.route.name)) {
        inject(*fault, endpoint, caller, reply);
        return;
      }
    }
    invoke(endpoint, body, caller, reply);
  }

  void invoke(const Endpoint& endpoint, const JsonDocument& body, const Namespace& caller,
              const Reply& reply) const {
    expect_kind(body.root(), JsonKind::Object);
    Violations violations;
    try {
      endpoint.route.operation(Fields(body.root(), violations),
                               Call(caller, facilities_, violations), reply);
    } catch (const ApiError& error) {
      if (error.code() != ErrorCode::Serialization) violations.check();
      throw;
    }
  }

  // A delayed request waits unparsed, holding no thread.
  void inject(const Fault& fault, const Endpoint& endpoint, const Namespace& caller,
              const Reply& reply) {
    const auto resume = [this, error = fault.error, &endpoint, caller, reply] {
      if (error) throw ApiError(*error, "This error was injected through /_freshet/faults");
      invoke(endpoint, parse_body(reply.request(), true), caller, reply);
    };
    timer_.after(fault.delay, [this, reply, resume] {
      or_fail(reply, [&] { hand_over(workers_, reply, resume); });
    });
  }

  Faults faults_;
  Facilities facilities_;
  Router router_;
  BrowserPolicy browser_policy_;
  Gate gate_;
  bool is_local_;
  // Apart, so that no kind of call can take all the threads that another needs.
  Workers read_workers_{{.threads = 8, .queued = 1024}};
  Workers large_read_workers_{{.threads = 2, .queued = 1024}};
  Workers workers_{{.threads = 8, .queued = 1024}};
  Workers huge_body_workers_{{.threads = 1, .queued = 64}};
  Workers slow_workers_{{.threads = 1, .queued = 64}};
  Timer timer_;
};

Service::Service(engine::Engine& engine, engine::Scheduler& scheduler, Metrics& metrics,
                 Options options)
    : dispatcher_(std::make_unique<Dispatcher>(engine, scheduler, metrics, std::move(options))) {}

Service::~Service() = default;

http::Awaitable<http::Response> Service::answer(const http::Request& request,
                                                const http::ByteBudget& budget) {
  const auto start = [this, &request, &budget](auto resume) {
    auto shared = std::make_shared<decltype(resume)>(std::move(resume));
    const auto deliver = [shared](http::Response response) {
      const auto executor = shared->get_executor();
      boost::asio::post(executor,
                        [resume = std::move(*shared), response = std::move(response)]() mutable {
                          resume(std::move(response));
                        });
    };
    dispatcher_->handle(request, {deliver, &budget});
  };
  return boost::asio::async_initiate<decltype(http::use_awaitable), void(http::Response)>(
      start, http::use_awaitable);
}

http::Response Service::refuse(http::Refusal refusal) {
  return refusal_response(refusal, dispatcher_->refusals());
}

}  // namespace freshet::api

#include "server/dispatcher.hpp"

#include <algorithm>
#include <atomic>

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>

#include "api/protocol/faults.hpp"
#include "base/log.hpp"
#include "base/overloaded.hpp"
#include "server/authenticator.hpp"
#include "server/bodies.hpp"
#include "server/browser_policy.hpp"
#include "server/errors.hpp"
#include "server/journal/recording.hpp"
#include "server/kinesis_wire.hpp"
#include "server/lanes.hpp"
#include "server/reply.hpp"
#include "server/router.hpp"

namespace freshet::server {
namespace {

namespace asio = boost::asio;

// One request, and what has come of it so far.
struct Exchange {
  const http::Request& request;
  const http::ByteBudget& budget;
  const Endpoint& endpoint;
  Reply reply;
  api::Call::Envelope envelope;
  // Set if a test asked for a fault.
  std::optional<api::Fault> fault;
  // Set if the operation has writes that must commit before it can answer.
  std::optional<api::PendingWrites> writes;
  std::vector<engine::FinishedWrite> finished;
  // Set if the call goes in the journal.
  std::optional<Recording> recording;

  void send(api::Body body) {
    if (recording) recording->note_answer(body);
    reply.send(json_response(std::move(body)));
  }

  void mark_writes() {
    for (engine::WriteRequest& write : writes->requests) {
      write.is_journaled = recording.has_value();
      if (fault) write.misdelivery = fault->misdelivery;
    }
  }

  // Makes the exception that is being handled the answer.
  void fail() {
    reply.fail(std::current_exception());
    if (recording) recording->note_failure(std::current_exception());
  }
};

http::Awaitable<void> sleep_for(Duration delay) {
  asio::steady_timer timer(co_await asio::this_coro::executor, delay);
  co_await timer.async_wait(http::use_awaitable);
}

// Queues the exchange's writes, and resumes on this I/O thread once all of them have finished.
http::Awaitable<void> commit(engine::Engine& engine, Exchange& exchange) {
  const auto submit_all = [](auto resume, engine::Engine* engine, Exchange* exchange) {
    struct Waiter {
      decltype(resume) continuation;
      std::atomic<std::size_t> unfinished;
    };
    std::vector<engine::WriteRequest>& requests = exchange->writes->requests;
    const auto waiter = std::make_shared<Waiter>(std::move(resume), requests.size());
    for (std::size_t i = 0; engine::WriteRequest & request : requests) {
      engine->submit(std::move(request),
                     [waiter, slot = &exchange->finished[i++]](engine::FinishedWrite finished) {
                       *slot = std::move(finished);
                       if (--waiter->unfinished == 0)
                         resume_on_io_thread(std::move(waiter->continuation));
                     });
    }
  };
  exchange.finished.resize(exchange.writes->requests.size());
  return asio::async_initiate<decltype(http::use_awaitable), void()>(
      submit_all, http::use_awaitable, &engine, &exchange);
}

// A batch of statements, a batch's unprocessed writes, or the error of a cancelled transaction, can
// return many large items.
bool may_return_many_items(std::span<const engine::FinishedWrite> finished) {
  const engine::FinishedWrite& first = finished[0];
  return finished.size() > 1 || (first.failure && first.request.writes.size() > 1) ||
         std::ranges::any_of(first.result.outcomes, &engine::WriteOutcome::is_unprocessed);
}

// Throws the fault's error, or cuts the connection, if it asks for either.
void spoil_answer(Exchange& exchange, std::size_t actions) {
  if (exchange.fault->error) exchange.fault->throw_error(actions);
  if (exchange.fault->disconnects) exchange.reply.disconnect();
}

class Dispatcher final : public http::Handler {
 public:
  Dispatcher(engine::Engine& engine, Metrics& metrics, Options options)
      : engine_(engine),
        metrics_(metrics),
        test_controls_(options.test_controls),
        ignores_needless_throughput_(options.ignores_needless_throughput),
        is_shared_(options.shared),
        router_(metrics, options.test_controls),
        browser_policy_(options.cors, options.loopback),
        authenticator_(std::move(options.credentials), options.shared),
        lanes_(engine.is_local()) {}

  http::Awaitable<http::Response> answer(const http::Request& request,
                                         const http::ByteBudget& budget) override {
    const Endpoint& endpoint = router_.find(request);
    Exchange exchange{request, budget, endpoint,
                      Reply(request, *endpoint.meter, endpoint.is_kinesis)};
    try {
      if (browser_policy_.admit(request)) exchange.reply.allow_origin();
      Lane* const lane = lanes_.choose(endpoint.work, plain_size(request));

      check_room(lane);
      co_await take_step(lane, &Dispatcher::start, exchange);
      const bool fails_late = exchange.fault && exchange.fault->after_commit;
      if (exchange.fault && !fails_late) {
        co_await sleep_for(exchange.fault->delay);
        check_room(lane);
        co_await take_step(lane, &Dispatcher::resume_after_fault, exchange);
      }
      if (exchange.writes) {
        exchange.mark_writes();
        co_await commit(engine_, exchange);
        // This step joins even a full queue. Throttling it would deny a write that has happened.
        Lane* const renderer =
            may_return_many_items(exchange.finished) ? &lanes_.for_large_answers() : nullptr;
        co_await take_step(renderer, &Dispatcher::render_writes, exchange);
      }
      // A write that was refused keeps its own error.
      if (fails_late && !exchange.reply.has_failed()) {
        co_await sleep_for(exchange.fault->delay);
        spoil_answer(exchange, 0);
      }
    } catch (...) {
      exchange.fail();
    }
    if (exchange.recording && exchange.recording->misses_a_table()) {
      Lane* const lane = lanes_.choose(api::Work::ShortRead, 0);
      if (!lane->is_full()) co_await take_step(lane, &Dispatcher::explain_missing_tables, exchange);
    }
    http::Response response = std::move(exchange.reply).finish();
    if (exchange.recording) record(exchange, response);
    co_return response;
  }

  http::Response refuse(http::Refusal refusal) override {
    return refusal_response(refusal, router_.unknown_meter());
  }

 private:
  using Step = void (Dispatcher::*)(Exchange&);

  static void check_room(const Lane* lane) {
    if (lane != nullptr && lane->is_full()) throw overloaded();
  }

  // Runs the step on one of the lane's threads or, if there is no lane, on this I/O thread. What
  // the step throws is rendered there too.
  http::Awaitable<void> take_step(Lane* lane, Step step, Exchange& exchange) {
    const auto attempt = [&] {
      try {
        (this->*step)(exchange);
      } catch (const ApiError& error) {
        // This spares a second throw, which costs as much as the rest of a refusal.
        exchange.reply.fail(error);
        if (exchange.recording) exchange.recording->note_failure(std::current_exception());
      } catch (...) {
        exchange.fail();
      }
    };
    if (lane == nullptr) {
      attempt();
    } else {
      co_await lane->run(attempt);
    }
  }

  // AWS looks at the JSON, then the target, then the signature. An unknown target's route is open
  // to anyone, which keeps that order.
  void start(Exchange& exchange) {
    const Endpoint& endpoint = exchange.endpoint;
    if (endpoint.is_kinesis && is_cbor(exchange.request)) {
      exchange.reply.send(cbor_refusal());
      return;
    }
    const bool may_answer_much = endpoint.is_aws_operation() && endpoint.work != api::Work::Brief;
    if (may_answer_much && exchange.budget.is_backed_up()) throw overloaded();

    const JsonDocument body = parse_body(exchange.request, endpoint.is_aws_operation());
    exchange.envelope = {.caller = authenticator_.admit(exchange.request, endpoint.access),
                         .operation = endpoint.name,
                         .host = http::header(exchange.request, "Host"),
                         .ignores_needless_throughput = ignores_needless_throughput_,
                         .is_shared = is_shared_};
    exchange.envelope.is_observer =
        test_controls_ && http::find_header(exchange.request, "x-freshet-observer");
    if (test_controls_ && endpoint.access == Access::Signed && !exchange.envelope.is_observer) {
      exchange.recording.emplace(exchange.envelope.caller, endpoint.name, exchange.request,
                                 body.root());
      exchange.envelope.touches = &exchange.recording->touches();
      exchange.fault = faults_.take(exchange.envelope.caller.account, endpoint.name, body.root());
    }
    if (exchange.fault) exchange.envelope.fault = &*exchange.fault;
    if (!exchange.fault || exchange.fault->after_commit) invoke(exchange, body);
  }

  // The body is parsed again, so that a delayed request holds no more than its bytes.
  void resume_after_fault(Exchange& exchange) {
    const JsonDocument body = parse_body(exchange.request, true);
    spoil_answer(exchange, api::CallScope::of(exchange.endpoint.name, body.root()).accesses.size());
    if (!exchange.fault->disconnects) invoke(exchange, body);
  }

  void invoke(Exchange& exchange, const JsonDocument& body) {
    api::expect_kind(body.root(), JsonKind::Object);
    Violations violations;
    const api::Fields in(body.root(), violations);
    const api::Call call(exchange.envelope, engine_, faults_, violations);
    try {
      if (PathHandler* const* handle = std::get_if<PathHandler*>(&exchange.endpoint.handler)) {
        exchange.reply.send((*handle)(
            {exchange.request, in, call, metrics_, journal_, authenticator_, test_controls_}));
        return;
      }
      api::Answer answer = std::get<api::Operation*>(exchange.endpoint.handler)(in, call);
      // A request that broke a constraint holds placeholders, which must never be stored.
      violations.check();
      std::visit(
          Overloaded{[&](api::Body& whole) { exchange.send(std::move(whole)); },
                     [&](api::PendingWrites& writes) { exchange.writes = std::move(writes); }},
          answer);
    } catch (const ApiError& error) {
      if (error.code() != ErrorCode::Serialization) violations.check();
      throw;
    }
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): every Step is a member.
  void render_writes(Exchange& exchange) {
    if (exchange.recording) exchange.recording->note_writes(exchange.finished);
    exchange.send(exchange.writes->render(exchange.finished));
  }

  // Whatever goes wrong with the journal, the caller must still get its own answer.
  void explain_missing_tables(Exchange& exchange) try {
    exchange.recording->explain_missing_tables(engine_.catalog());
  } catch (const std::exception& error) {
    log::warning(std::string("The journal cannot explain a missing table: ") + error.what());
  }

  void record(Exchange& exchange, const http::Response& response) try {
    std::move(*exchange.recording).finish(journal_, response, exchange.envelope.fault);
  } catch (const std::bad_alloc&) {
    log::error("out of memory: a call is left out of the journal");
  }

  engine::Engine& engine_;
  Metrics& metrics_;
  const bool test_controls_;
  const bool ignores_needless_throughput_;
  const bool is_shared_;
  api::Faults faults_;
  Journal journal_;
  const Router router_;
  const BrowserPolicy browser_policy_;
  const Authenticator authenticator_;
  Lanes lanes_;
};

}  // namespace

std::unique_ptr<http::Handler> make_dispatcher(engine::Engine& engine, Metrics& metrics,
                                               Options options) {
  return std::make_unique<Dispatcher>(engine, metrics, std::move(options));
}

}  // namespace freshet::server

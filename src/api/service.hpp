#pragma once

#include <memory>

#include "api/metrics.hpp"
#include "api/options.hpp"
#include "http/handler.hpp"

namespace freshet::engine {
class Engine;
}

namespace freshet::engine {
class Scheduler;
}

namespace freshet::api {

// Everything that the server answers. Destroy it once no request is in flight.
class Service : public http::Handler {
 public:
  // Throws std::runtime_error for an entry of `cors` that is not an origin.
  Service(engine::Engine&, engine::Scheduler&, Metrics&, Options);
  ~Service() override;

  http::Awaitable<http::Response> answer(const http::Request&, const http::ByteBudget&) override;
  http::Response refuse(http::Refusal) override;

 private:
  class Dispatcher;
  std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace freshet::api

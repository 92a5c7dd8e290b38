#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/observer.hpp"
#include "model/error.hpp"

namespace freshet::server {

// Counts one operation's requests. Safe to share between threads.
class Meter {
 public:
  virtual ~Meter() = default;

  virtual std::string_view operation() const = 0;
  virtual void record(std::chrono::nanoseconds elapsed, std::optional<ErrorCode> error) = 0;
};

// What /metrics reports. Labels come from the route tables and from the engine, never from a
// request, so there is a fixed number of them.
class Metrics : public engine::Observer {
 public:
  Metrics();
  ~Metrics() override;

  // Call before serving, once for each operation. The meter must not outlive the metrics.
  std::unique_ptr<Meter> meter(std::string_view operation);
  // In Prometheus's text format.
  std::string text() const;

  void batch_committed(std::size_t requests) override;
  void records_written(std::size_t count) override;
  void records_trimmed(std::size_t count) override;
  void shards_reclaimed(std::size_t count) override;
  void job_succeeded(std::string_view job) override;

 private:
  struct Instruments;
  std::unique_ptr<Instruments> instruments_;
};

}  // namespace freshet::server

#include "server/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace freshet::server {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Histogram;
using Buckets = Histogram::BucketBoundaries;

class OperationMeter : public Meter {
 public:
  OperationMeter(std::string_view operation, Family<Counter>& requests, Family<Histogram>& latency,
                 Family<Counter>& errors)
      : operation_(operation),
        requests_(requests.Add({{"operation", operation_}})),
        latency_(latency.Add({{"operation", operation_}},
                             Buckets{0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10})),
        errors_(errors) {}

  std::string_view operation() const override { return operation_; }

  void record(std::chrono::nanoseconds elapsed, std::optional<ErrorCode> error) override {
    requests_.Increment();
    latency_.Observe(std::chrono::duration<double>(elapsed).count());
    // The counter is looked up each time, since few pairs of operation and error ever occur.
    if (error) {
      errors_.Add({{"operation", operation_}, {"error", std::string(name_of(*error))}}).Increment();
    }
  }

 private:
  std::string operation_;
  Counter& requests_;
  Histogram& latency_;
  Family<Counter>& errors_;
};

}  // namespace

struct Metrics::Instruments {
  template <class Kind>
  Family<Kind>& family(const std::string& name, const std::string& help) {
    return prometheus::detail::Builder<Kind>()
        .Name("freshet_" + name)
        .Help(help)
        .Register(registry);
  }

  prometheus::Registry registry;
  Family<Counter>& requests = family<Counter>("requests_total", "Requests answered.");
  Family<Histogram>& latency =
      family<Histogram>("request_duration_seconds", "Time from a whole request to its answer.");
  Family<Counter>& errors = family<Counter>("errors_total", "Requests answered with an error.");
  Histogram& batch_size = family<Histogram>("commit_batch_size", "Write requests in each commit.")
                              .Add({}, Buckets{1, 2, 4, 8, 16, 32, 64, 128, 256, 512});
  Counter& records_written =
      family<Counter>("records_written_total", "Stream records committed.").Add({});
  Counter& records_trimmed =
      family<Counter>("records_trimmed_total", "Stream records removed by retention.").Add({});
  Counter& shards_reclaimed =
      family<Counter>("shards_reclaimed_total", "Closed shards removed by retention.").Add({});
  Family<Gauge>& job_successes = family<Gauge>("job_last_success_timestamp_seconds",
                                               "When each job last finished, by the real clock.");
};

Metrics::Metrics() : instruments_(std::make_unique<Instruments>()) {}

Metrics::~Metrics() = default;

std::unique_ptr<Meter> Metrics::meter(std::string_view operation) {
  return std::make_unique<OperationMeter>(operation, instruments_->requests, instruments_->latency,
                                          instruments_->errors);
}

std::string Metrics::text() const {
  return prometheus::TextSerializer().Serialize(instruments_->registry.Collect());
}

void Metrics::batch_committed(std::size_t requests) {
  instruments_->batch_size.Observe(static_cast<double>(requests));
}

void Metrics::records_written(std::size_t count) {
  instruments_->records_written.Increment(static_cast<double>(count));
}

void Metrics::records_trimmed(std::size_t count) {
  instruments_->records_trimmed.Increment(static_cast<double>(count));
}

void Metrics::shards_reclaimed(std::size_t count) {
  instruments_->shards_reclaimed.Increment(static_cast<double>(count));
}

void Metrics::job_succeeded(std::string_view job) {
  // Prometheus keeps the label "job" for the scraped target.
  instruments_->job_successes.Add({{"name", std::string(job)}}).SetToCurrentTime();
}

}  // namespace freshet::server

#pragma once

#include <string>
#include <vector>

#include "client/consumer/sink.hpp"
#include "client/trigger/filter_pattern.hpp"
#include "client/trigger/mapping.hpp"

namespace freshet::client {

// Gives a consumer's records to a function, by a mapping's rules.
class FunctionSink : public Sink {
 public:
  // The arguments must outlive it. Throws for a bad filter, or a failure file that cannot be used.
  FunctionSink(const Mapping& mapping, const FunctionSpec& spec, Function& function);

  // The options to consume with.
  const ConsumerOptions& consumer_options() const { return consumer_options_; }

  std::optional<std::string> render(const Json& record, std::string_view stream_arn,
                                    std::string_view shard_id) override;
  void deliver(const Batch& batch, const Acknowledge& acknowledge,
               const std::stop_token& stop) override;

 private:
  void deliver_in_order(const Batch& batch, const Acknowledge& acknowledge,
                        const std::stop_token& stop);
  void keep_failure(const Batch& batch, const Loss& loss) const;

  const Mapping& mapping_;
  const FunctionSpec& spec_;
  Function& function_;
  const std::vector<FilterPattern> filters_;
  ConsumerOptions consumer_options_;
};

}  // namespace freshet::client

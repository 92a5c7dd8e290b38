#include "client/tail/tail.hpp"

#include <csignal>
#include <cstdlib>
#include <optional>
#include <string>

#include <unistd.h>

#include "base/printable.hpp"
#include "client/consumer/kinesis_source.hpp"
#include "client/tail/change_line.hpp"
#include "client/terminal.hpp"

namespace freshet::client {
namespace {

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) == 1 && (refusal == nullptr || *refusal == '\0');
}

class Printer : public Sink {
 public:
  explicit Printer(bool json) : json_(json) {}

  std::optional<std::string> render(const Json& record, std::string_view stream_arn,
                                    std::string_view) override {
    if (is_kinesis_source(stream_arn))
      return json_ ? printable(json_text(record)) : kinesis_line(record, coloured_);
    return json_ ? json_line(record) : change_line(record, coloured_);
  }

  void deliver(const Batch& batch, const Acknowledge& acknowledge,
               const std::stop_token&) override {
    std::string lines;
    for (const Record& record : batch.records) lines.append(record.text).append("\n");
    print_now(lines);
    acknowledge(batch.records.back());
  }

 private:
  bool json_;
  bool coloured_ = wants_colour();
};

}  // namespace

int run_tail(const TailOptions& options) {
  // This lets `freshet tail | head` end quietly, as other filters do.
  std::signal(SIGPIPE, SIG_DFL);
  if (!options.consumer.follow && options.consumer.from == StartAt::Latest) {
    notice("--no-follow stops at once unless it has --from start");
  }
  Printer printer(options.json);
  consume(options.consumer, printer);
  return 0;
}

}  // namespace freshet::client

#pragma once

#include <cstddef>
#include <string_view>

namespace freshet::engine {

// Hears what the engine has done, for metrics. Calls come from any thread, and must not block.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void batch_committed(std::size_t /*requests*/) {}
  virtual void records_written(std::size_t /*count*/) {}
  virtual void records_trimmed(std::size_t /*count*/) {}
  virtual void shards_reclaimed(std::size_t /*count*/) {}
  virtual void job_succeeded(std::string_view /*job*/) {}
};

}  // namespace freshet::engine

#include "engine/format/counters.hpp"

#include <fmt/format.h>

#include "base/ascii.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {

std::int64_t counter_in(const storage::RowKey& row, const std::optional<Bytes>& value) {
  if (!value) throw storage::Damage(fmt::format("the database's {} counter is missing", row.key));
  const std::int64_t count = parse_whole<std::int64_t>(*value).value_or(-1);
  if (count < 0) {
    throw storage::Damage(fmt::format("the database's {} counter is damaged", row.key));
  }
  return count;
}

storage::Read with_clock(storage::Read read) {
  read.keys.push_back(layout::clock_offset());
  return read;
}

TimedSnapshot timed(storage::Snapshot snapshot) {
  const Instant now =
      snapshot.clock + Duration(counter_in(layout::clock_offset(), snapshot.values.back()));
  snapshot.values.pop_back();
  return {std::move(snapshot), now};
}

}  // namespace freshet::engine



#include "engine/format/layout.hpp"
#include "engine/jobs/jobs.hpp"

namespace freshet::engine {

void release_hot_tiers(Run& run) {
  for (const TableId& id : run.context.hot_tier.tables()) {
    const std::optional<Bytes> head =
        run.context.store.read({.keys = {layout::head(id)}}).values[0];
    if (head) {
      run.context.hot_tier.drop_older(id, Head::decode_version(*head));
    } else {
      run.context.hot_tier.drop(id);
    }
  }
}

}  // namespace freshet::engine

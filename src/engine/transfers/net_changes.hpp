#pragma once

#include <optional>
#include <vector>

#include "engine/format/damage.hpp"
#include "engine/format/transfer_row.hpp"
#include "model/stored_item.hpp"

namespace freshet::engine {

// All that happened to one item between two positions. At least one image is present.
struct NetChange {
  std::optional<StoredItem> before;
  std::optional<StoredItem> after;
  Position last_change;
};

// The next few items that changed after `changes_after` and up to `as_of`. It moves the source past
// them, and may do so having found none.
std::vector<NetChange> read_net_changes(const RawReader& reader, TransferSource& source);

}  // namespace freshet::engine

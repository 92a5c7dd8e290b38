#pragma once

#include <span>
#include <vector>

#include "api/items/reports.hpp"
#include "api/protocol/operation.hpp"
#include "engine/partiql/batch.hpp"

namespace freshet::api {

// The answer to BatchExecuteStatement. `finished` has an element for each entry that has a write.
Body batch_response(std::vector<engine::BatchEntry> entries,
                    std::span<engine::FinishedWrite> finished, Reports reports);

}  // namespace freshet::api

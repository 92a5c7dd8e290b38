#pragma once

#include <cstddef>

#include "engine/transfers/step.hpp"

// The next step of each kind of transfer. Those that write items take up to `max_items`, and return
// how many they have added to Context::items_written.
namespace freshet::engine {

class InputReader;

// Of a backup or a restore.
std::size_t take_copy_step(Step& step, std::size_t max_items);
void take_export_step(Step& step);
std::size_t take_import_step(Step& step, InputReader& input, std::size_t max_items);
std::size_t take_bulk_put_step(Step& step, InputReader& input, std::size_t max_items);

}  // namespace freshet::engine

#pragma once

#include <functional>

#include <CLI/CLI.hpp>

namespace freshet::cli {

// Adds the commands that open a database themselves: backup, check and salvage. Parsing one sets
// `action`, which returns the exit status.
void add_database_commands(CLI::App& app, std::function<int()>& action);

}  // namespace freshet::cli

#pragma once

#include "cli/flag_set.hpp"
#include "cli/serve.hpp"

namespace freshet::cli {

// Parsing the command then fills in the options.
void add_serve_flags(FlagSet flags, ServeOptions& options);

}  // namespace freshet::cli

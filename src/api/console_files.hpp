#pragma once

#include <span>

#include "base/embedded_file.hpp"

namespace freshet::api {

// The build makes this from the files in console/.
std::span<const EmbeddedFile> console_files();

}  // namespace freshet::api

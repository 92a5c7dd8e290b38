#pragma once

#include <string_view>

namespace freshet {

std::string_view version();

}  // namespace freshet

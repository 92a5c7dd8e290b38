#include "base/version.hpp"

namespace freshet {

std::string_view version() { return FRESHET_VERSION; }

}  // namespace freshet

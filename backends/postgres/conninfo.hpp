#pragma once

#include <string>

namespace freshet::postgres {

// Turns `url` into libpq's keyword string, with our defaults for what it leaves out. Throws
// storage::Error, quoting none of the URL, if it is malformed.
std::string conninfo_for(const std::string& url);

}  // namespace freshet::postgres

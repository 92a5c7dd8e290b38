#pragma once

#include <string>

namespace freshet::sqlite {

// Writes a consistent, compact copy of the file `database`, which a server may be using. However
// this ends, `destination` is either absent, or whole and synced.
//
// Throws storage::Error, and leaves no copy, if `database` is not Freshet's, `destination`
// exists already, or copying fails.
void back_up(const std::string& database, const std::string& destination);

}  // namespace freshet::sqlite

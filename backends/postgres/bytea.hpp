#pragma once

#include <string>
#include <string_view>

#include "base/codec.hpp"

// Bytes as PostgreSQL writes them in text. libpqxx 6.4 and 8 share no type for them.
namespace freshet::postgres {

// Appends a quoted SQL literal for `bytes`. It is in hexadecimal, so no bytes can be read as SQL.
// The session must have standard_conforming_strings on.
void append_bytea(std::string& sql, std::string_view bytes);

// Decodes a field of a result. The session must have bytea_output set to 'hex'.
Bytes from_bytea(std::string_view field);

}  // namespace freshet::postgres

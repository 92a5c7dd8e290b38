#pragma once

#include <string>
#include <string_view>

#include "base/codec.hpp"

// Bytes as PostgreSQL writes them in text. libpqxx 6.4 and 8 share no type for them.
namespace freshet::postgres {

// Appends a quoted SQL literal for `bytes`, in whichever format is shorter. Stored values are
// mostly JSON, which the "escape" format keeps at half the length of hexadecimal, and the server
// spends time on every character that it parses.
//
// Between its quotation marks there is only printable ASCII and never another mark, so no bytes can
// be read as SQL. The session must have standard_conforming_strings on.
void append_bytea(std::string& sql, std::string_view bytes);

// Decodes a field of a result. The session must have bytea_output set to 'hex'.
Bytes from_bytea(std::string_view field);

}  // namespace freshet::postgres

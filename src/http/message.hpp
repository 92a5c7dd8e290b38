#pragma once

#include <optional>
#include <string_view>

#include <boost/beast/http/fields.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace freshet::http {

namespace beast = boost::beast;

using Field = beast::http::field;
using Fields = beast::http::fields;
using Status = beast::http::status;
using Verb = beast::http::verb;

// A body is held as it is sent: still compressed, if Content-Encoding says so.
using Request = beast::http::request<beast::http::string_body>;
using Response = beast::http::response<beast::http::string_body>;

// The first value of the header with that name, in any letter case.
std::optional<std::string_view> find_header(const Fields& fields, std::string_view name);
// The same, but empty if the header is absent.
std::string_view header(const Fields& fields, std::string_view name);

// The target up to its '?', still percent-encoded.
std::string_view path(const Request& request);
// The target after its '?', still percent-encoded. Empty if it has none.
std::string_view query(const Request& request);

// Turns each line break in a value into a space, so that no value can add a header of its own.
// The server and the client do this to every message that they send.
void replace_line_breaks(Fields& fields);

}  // namespace freshet::http

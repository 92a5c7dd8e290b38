#pragma once

#include <string>

#include <boost/asio/ssl/context.hpp>

#include "http/client.hpp"

namespace freshet::http {

// A server's TLS settings, from two PEM files. Throws std::runtime_error with one line that names
// the file and its fault.
boost::asio::ssl::context server_tls_context(const std::string& certificate_file,
                                             const std::string& key_file);

// A client's TLS settings, which last as long as the process. Any thread may call it. Throws
// TlsError if `options.ca_file` cannot be read.
boost::asio::ssl::context& client_tls_context(const ClientOptions& options);

}  // namespace freshet::http

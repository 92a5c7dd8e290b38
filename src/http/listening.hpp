#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/asio/ip/tcp.hpp>

#include "http/stream.hpp"

namespace freshet::http {

// The address that a literal or a name stands for. Throws std::runtime_error if there is none.
asio::ip::address address_of(const std::string& host);

// Listens on one port, at each address that the host means. "localhost" means the loopback address
// of both families, and "0.0.0.0" or "::" every address of both. On a machine without IPv6 they
// mean those of IPv4. The first socket is the one to tell clients of.
//
// Throws std::runtime_error with a line that names the cause.
std::vector<asio::ip::tcp::acceptor> listen_on(const Executor& executor, const std::string& host,
                                               std::uint16_t port);

}  // namespace freshet::http

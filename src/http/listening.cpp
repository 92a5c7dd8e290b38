#include "http/listening.hpp"

#include <optional>
#include <stdexcept>
#include <utility>

#include <boost/asio/ip/v6_only.hpp>
#include <fmt/format.h>

#include "base/log.hpp"

namespace freshet::http {
namespace {

using asio::ip::address_v4;
using asio::ip::address_v6;
using asio::ip::tcp;
using boost::system::error_code;
using boost::system::system_error;

// How often to pick another free port, if the last one was free for IPv4 alone.
constexpr int max_port_picks = 10;

enum class Families { Own, Both };

tcp::acceptor open_acceptor(const Executor& executor, const tcp::endpoint& endpoint,
                            Families families) {
  tcp::acceptor acceptor(executor, endpoint.protocol());
  acceptor.set_option(tcp::acceptor::reuse_address(true));
  if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(families == Families::Own));
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

bool means_no_ipv6(const error_code& error) {
  return error == asio::error::address_family_not_supported ||
         error == boost::system::errc::address_not_available;
}

std::string cannot_listen(const tcp::endpoint& endpoint, const error_code& error) {
  return fmt::format("cannot listen on {} port {}: {}", endpoint.address().to_string(),
                     endpoint.port(), error.message());
}

tcp::acceptor open_first_acceptor(const Executor& executor, const tcp::endpoint& endpoint) try {
  return open_acceptor(executor, endpoint, Families::Both);
} catch (const system_error& failure) {
  if (endpoint.address() == address_v6::any() && means_no_ipv6(failure.code())) {
    return open_first_acceptor(executor, {address_v4::any(), endpoint.port()});
  }
  throw std::runtime_error(cannot_listen(endpoint, failure.code()));
}

std::optional<address_v6> ipv6_twin_of(const std::string& host, const asio::ip::address& address) {
  if (address == address_v4::any()) return address_v6::any();
  if (host == "localhost") return address_v6::loopback();
  return std::nullopt;
}

}  // namespace

asio::ip::address address_of(const std::string& host) {
  // A small container may have no hosts file.
  if (host == "localhost") return address_v4::loopback();
  error_code error;
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  auto literal = asio::ip::make_address(bracketed ? host.substr(1, host.size() - 2) : host, error);
  if (!error) return literal;

  asio::io_context context;
  const auto found = tcp::resolver(context).resolve(host, "0", tcp::resolver::flags(), error);
  if (error) {
    throw std::runtime_error(fmt::format("cannot listen on '{}': {}", host, error.message()));
  }
  // A client that resolves the same name is surest to try IPv4.
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint().address();
  }
  return found.begin()->endpoint().address();
}

std::vector<tcp::acceptor> listen_on(const Executor& executor, const std::string& host,
                                     std::uint16_t port) {
  const asio::ip::address address = address_of(host);
  const std::optional<address_v6> twin = ipv6_twin_of(host, address);
  for (int picks = 1;; ++picks) {
    std::vector<tcp::acceptor> acceptors;
    acceptors.push_back(open_first_acceptor(executor, {address, port}));
    if (!twin) return acceptors;

    const tcp::endpoint second(*twin, acceptors.front().local_endpoint().port());
    try {
      acceptors.push_back(open_acceptor(executor, second, Families::Own));
    } catch (const system_error& failure) {
      const bool is_busy = failure.code() == asio::error::address_in_use;
      if (is_busy && port == 0 && picks < max_port_picks) continue;
      if (!means_no_ipv6(failure.code())) {
        log::warning(cannot_listen(second, failure.code()) + "; serving IPv4 alone");
      }
    }
    return acceptors;
  }
}

}  // namespace freshet::http

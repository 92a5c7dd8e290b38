#include "server/browser_policy.hpp"

#include <algorithm>

#include <boost/asio/ip/host_name.hpp>
#include <fmt/format.h>

#include "base/ascii.hpp"
#include "server/errors.hpp"

namespace freshet::server {
namespace {

std::string_view host_in(std::string_view authority) {
  std::string_view host = authority.substr(0, authority.find(':'));
  if (host.ends_with('.')) host.remove_suffix(1);
  return host;
}

// DNS rebinding needs a name whose records the page's author controls. That rules out an address, a
// name with no dot, and the domains below, since nobody can register those.
bool cannot_be_rebound(std::string_view host) {
  const auto in_address = [](char c) { return c == '.' || is_digit(c); };
  if (host.starts_with('[') || std::ranges::all_of(host, in_address)) return true;
  const std::size_t dot = host.rfind('.');
  if (dot == std::string_view::npos) return true;
  const std::string_view domain = host.substr(dot + 1);
  return equals_ignoring_case(domain, "localhost") || equals_ignoring_case(domain, "internal") ||
         equals_ignoring_case(domain, "localdomain");
}

// The scheme is left out, since a proxy in front may be the one that speaks TLS.
bool is_own(const http::Url& origin, const http::Request& request) {
  return equals_ignoring_case(origin.authority(), http::header(request, "Host"));
}

HttpError forbidden(std::string message) {
  return {403, {ErrorCode::AccessDenied, std::move(message)}};
}

}  // namespace

BrowserPolicy::BrowserPolicy(const std::vector<std::string>& allowed_origins, bool loopback)
    : loopback_(loopback), machine_name_(boost::asio::ip::host_name()) {
  for (const std::string& entry : allowed_origins) {
    const std::string_view text = trimmed(entry);
    if (text == "*") {
      any_origin_ = true;
    } else if (const auto origin = http::Url::parse(text); origin && origin->target == "/") {
      origins_.push_back(*origin);
    } else {
      throw std::runtime_error(
          fmt::format("--cors takes * or origins such as http://localhost:3000, not '{}'", text));
    }
  }
}

bool BrowserPolicy::admit(const http::Request& request) const {
  if (const std::string_view host = http::header(request, "Host"); !admits_host(host)) {
    throw forbidden(fmt::format(
        "Host {0} is not a name for this machine. To allow it, add http://{0} to --cors.", host));
  }
  const auto field = request.find("Origin");
  if (field == request.end()) return false;
  const std::string_view header = field->value();
  if (any_origin_) return true;
  const std::optional<http::Url> origin = http::Url::parse(header);
  if (origin && is_own(*origin, request)) return false;
  if (origin && std::ranges::find(origins_, *origin) != origins_.end()) return true;
  // A local file or a sandboxed frame sends "null", which --cors cannot list.
  const std::string_view remedy =
      origin ? "add it to --cors" : "serve the page over HTTP, or allow every page with --cors '*'";
  throw forbidden(fmt::format("Origin {} is not allowed. To allow it, {}.", header, remedy));
}

bool BrowserPolicy::admits_host(std::string_view authority) const {
  if (!loopback_ || any_origin_) return true;
  const std::string_view host = host_in(authority);
  const auto is_host = [&](std::string_view name) { return equals_ignoring_case(name, host); };
  return cannot_be_rebound(host) || is_host(machine_name_) ||
         std::ranges::any_of(origins_, is_host, &http::Url::host);
}

void let_origin_read(http::Response& response, const http::Request& request) {
  response.insert("Access-Control-Allow-Origin", http::header(request, "Origin"));
  response.insert("Access-Control-Expose-Headers", "x-amzn-RequestId, x-amz-crc32, Date");
  response.insert("Vary", "Origin");
}

http::Response preflight_response(const http::Request& request) {
  http::Response response;
  response.insert("Access-Control-Allow-Methods", "GET, POST");
  if (const auto wanted = request.find("Access-Control-Request-Headers"); wanted != request.end()) {
    response.insert("Access-Control-Allow-Headers", wanted->value());
  }
  // Chrome asks this before it lets a public page reach a local address.
  if (request.count("Access-Control-Request-Private-Network") != 0) {
    response.insert("Access-Control-Allow-Private-Network", "true");
  }
  response.insert("Access-Control-Max-Age", "600");
  return response;
}

}  // namespace freshet::server

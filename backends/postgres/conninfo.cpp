#include "postgres/conninfo.hpp"

#include <iomanip>
#include <memory>
#include <sstream>
#include <string_view>

#include <libpq-fe.h>

#include "storage/errors.hpp"

namespace freshet::postgres {
namespace {

// These find the primary among several hosts, and notice within seconds when it has gone silent.
// Of two settings with one name, libpq takes the later.
constexpr std::string_view defaults =
    "target_session_attrs=read-write connect_timeout=5 tcp_user_timeout=15000 keepalives_idle=5 "
    "keepalives_interval=2 keepalives_count=3 fallback_application_name=freshet";

// An unescaped '@' or '/' in a password spills the rest of it into fields that errors do quote.
bool holds_spilled_password(std::string_view keyword, std::string_view value) {
  return (keyword == "host" || keyword == "port" || keyword == "dbname") &&
         value.find('@') != std::string_view::npos;
}

storage::Error malformed() {
  return storage::Error(
      "the URL is malformed; check its parameters, and percent-encode any special character in its "
      "user name or password");
}

}  // namespace

std::string conninfo_for(const std::string& url) {
  // libpqxx cannot parse a URL without connecting, and its errors would quote the password.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) throw malformed();
  std::ostringstream conninfo;
  conninfo << defaults;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    if (holds_spilled_password(option->keyword, option->val)) throw malformed();
    conninfo << ' ' << option->keyword << '=' << std::quoted(option->val, '\'');
  }
  return conninfo.str();
}

}  // namespace freshet::postgres

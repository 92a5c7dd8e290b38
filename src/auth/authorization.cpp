#include "auth/authorization.hpp"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "base/ascii.hpp"
#include "model/error.hpp"

namespace freshet::auth {
namespace {

bool is_region(std::string_view text) {
  return !text.empty() && text.size() <= 64 && std::ranges::all_of(text, [](char c) {
    return is_alphanumeric(c) || c == '-' || c == '_' || c == '.';
  });
}

struct Parameters {
  std::string_view credential;
  std::string_view signed_headers;
  std::string_view signature;
};

// Commas, spaces or both may come between parameters.
Parameters parameters_in(std::string_view text) {
  Parameters found;
  while (!(text = trimmed(text)).empty()) {
    std::string_view parameter = text.substr(0, text.find(','));
    parameter = parameter.substr(0, parameter.find(' '));
    text.remove_prefix(std::min(parameter.size() + 1, text.size()));
    const auto keep_if = [&](std::string_view prefix, std::string_view& value) {
      if (parameter.starts_with(prefix)) value = parameter.substr(prefix.size());
    };
    keep_if("Credential=", found.credential);
    keep_if("SignedHeaders=", found.signed_headers);
    keep_if("Signature=", found.signature);
  }
  return found;
}

void require_all(const Parameters& parameters) {
  std::string message;
  const auto require = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) return;
    message += fmt::format("{}Authorization header requires '{}' parameter.",
                           message.empty() ? "" : " ", name);
  };
  require("Credential", parameters.credential);
  require("Signature", parameters.signature);
  require("SignedHeaders", parameters.signed_headers);
  if (!message.empty()) throw ApiError(ErrorCode::IncompleteSignature, message);
}

// The credential is read from the right, since a made-up access key may itself hold a slash.
std::string_view take_last_element(std::string_view& credential) {
  const std::size_t slash = credential.rfind('/');
  if (slash == std::string_view::npos) {
    throw ApiError(ErrorCode::IncompleteSignature,
                   "Credential must have exactly 5 slash-delimited elements, "
                   "e.g. keyid/date/region/service/term");
  }
  const std::string_view element = credential.substr(slash + 1);
  credential.remove_suffix(element.size() + 1);
  return element;
}

}  // namespace

Authorization Authorization::parse(std::string_view header) {
  const std::string_view algorithm = header.substr(0, header.find(' '));
  if (!algorithm.starts_with("AWS4")) {
    throw ApiError(ErrorCode::MissingAuthenticationToken,
                   "Request is missing Authentication Token");
  }
  if (algorithm != signing_algorithm) {
    throw ApiError(ErrorCode::IncompleteSignature,
                   fmt::format("Unsupported AWS 'algorithm': '{}'", algorithm));
  }
  const Parameters parameters = parameters_in(header.substr(algorithm.size()));
  require_all(parameters);

  Authorization parsed{.access_key = parameters.credential,
                       .signed_headers = parameters.signed_headers,
                       .signature = parameters.signature};
  const std::string_view terminator = take_last_element(parsed.access_key);
  parsed.service = take_last_element(parsed.access_key);
  parsed.region = take_last_element(parsed.access_key);
  parsed.date = take_last_element(parsed.access_key);
  if (terminator != scope_terminator) {
    throw ApiError(
        ErrorCode::InvalidSignature,
        fmt::format("Credential should be scoped with a valid terminator: '{}', not '{}'.",
                    scope_terminator, terminator));
  }
  if (!is_region(parsed.region)) {
    throw ApiError(
        ErrorCode::InvalidSignature,
        fmt::format("Credential should be scoped to a valid region, not '{}'.", parsed.region));
  }
  return parsed;
}

bool is_account_id(std::string_view text) {
  return text.size() == 12 && std::ranges::all_of(text, is_digit);
}

std::string_view account_of(std::string_view access_key) {
  return is_account_id(access_key) ? access_key : "000000000000";
}

}  // namespace freshet::auth

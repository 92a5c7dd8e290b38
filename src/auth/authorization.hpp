#pragma once

#include <string_view>

namespace freshet::auth {

inline constexpr std::string_view signing_algorithm = "AWS4-HMAC-SHA256";
inline constexpr std::string_view scope_terminator = "aws4_request";

// The parts of a Signature Version 4 Authorization header, as views into it.
struct Authorization {
  std::string_view access_key;
  // It should be YYYYMMDD, which verify() checks.
  std::string_view date;
  // 1 to 64 letters, digits, '-', '_' and '.', so it is safe in an ARN.
  std::string_view region;
  std::string_view service;
  // Lower-case names with ';' between them.
  std::string_view signed_headers;
  std::string_view signature;

  // Checks the form, not the signature, and allocates nothing. Throws AWS's error as an ApiError:
  // MissingAuthenticationToken for an empty header, else IncompleteSignature or InvalidSignature.
  static Authorization parse(std::string_view header);
};

// Whether the text is twelve digits.
bool is_account_id(std::string_view text);
// The key itself if it is an account id, and otherwise 000000000000.
std::string_view account_of(std::string_view access_key);

}  // namespace freshet::auth

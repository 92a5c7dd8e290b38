#include "auth/signature.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>

#include "auth/signing_key.hpp"
#include "base/ascii.hpp"
#include "base/codec.hpp"
#include "http/date.hpp"
#include "http/url.hpp"
#include "model/error.hpp"

namespace freshet::auth {
namespace {

constexpr auto max_skew = std::chrono::minutes(15);
constexpr std::size_t date_size = 8;

// Requests to DynamoDB Streams, and to Freshet's own routes, are signed for DynamoDB.
std::string_view service_of(const http::Request& request) {
  return http::header(request, "X-Amz-Target").starts_with("Kinesis_") ? "kinesis" : "dynamodb";
}

// Leaves out empty parts.
std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(std::ranges::count(text, separator) + 1);
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

bool equal_in_constant_time(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

// Formats an instant as YYYYMMDDThhmmssZ.
std::string stamp_of(Instant instant) {
  const std::time_t seconds = micros_of(instant) / 1'000'000;
  return fmt::format("{:%Y%m%dT%H%M%S}Z", fmt::gmtime(seconds));
}

Instant time_of_signing(const http::Request& request) {
  const auto own = http::find_header(request, "X-Amz-Date");
  const auto text = own ? own : http::find_header(request, "Date");
  if (!text) {
    throw ApiError(ErrorCode::IncompleteSignature,
                   "Authorization header requires existence of either a 'X-Amz-Date' or a 'Date' "
                   "header.");
  }
  if (const auto instant = http::parse_date(*text)) return *instant;
  throw ApiError(ErrorCode::IncompleteSignature,
                 fmt::format("Date must be in ISO-8601 'basic format'. Got '{}'.", *text));
}

std::string canonical_query(std::string_view query) {
  const auto canonical = [](std::string_view text) {
    return http::percent_encoded(http::percent_decoded(text));
  };
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const std::string_view parameter : split(query, '&')) {
    const std::string_view name = parameter.substr(0, parameter.find('='));
    parameters.emplace_back(
        canonical(name), canonical(parameter.substr(std::min(name.size() + 1, parameter.size()))));
  }
  std::ranges::sort(parameters);
  std::string text;
  for (const auto& [name, value] : parameters) {
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", name, value);
  }
  return text;
}

// Repeated headers are joined with commas, and runs of spaces become one. Beast trims both ends.
void append_values(std::string& text, const http::Fields::const_iterator& first,
                   const http::Fields::const_iterator& last) {
  for (auto field = first; field != last; ++field) {
    if (field != first) text += ',';
    std::string_view rest = field->value();
    for (std::size_t run = 0; (run = rest.find("  ")) != std::string_view::npos;) {
      text += rest.substr(0, run);
      rest.remove_prefix(run + 1);
    }
    text += rest;
  }
}

std::string canonical_request(const http::Request& request, std::string_view signed_headers) {
  constexpr std::size_t usual_bytes = 512;
  std::string text;
  text.reserve(usual_bytes);
  const auto add_line = [&](std::string_view line) { text.append(line) += '\n'; };
  add_line(request.method_string());
  add_line(http::percent_encoded(http::path(request), "/"));
  add_line(canonical_query(http::query(request)));
  std::set<const void*> added;
  for (const std::string_view name : split(signed_headers, ';')) {
    text.append(name) += ':';
    // Each is added once, so that naming one large header many times cannot multiply it.
    const auto [first, last] = request.equal_range(name);
    if (first != last && added.insert(&*first).second) append_values(text, first, last);
    text += '\n';
  }
  text += '\n';
  add_line(signed_headers);
  return std::move(text) + to_hex(sha256_of(request.body()));
}

std::string scope_of(const http::Request& request, std::string_view stamp,
                     std::string_view region) {
  return fmt::format("{}/{}/{}/{}", stamp.substr(0, date_size), region, service_of(request),
                     scope_terminator);
}

std::string signature_of(const http::Request& request, std::string_view signed_headers,
                         std::string_view stamp, std::string_view region, const Keys& keys) {
  const std::string scope = scope_of(request, stamp, region);
  const std::string digest = to_hex(sha256_of(canonical_request(request, signed_headers)));
  return to_hex(
      sign_in_scope(keys.secret_key, scope,
                    fmt::format("{}\n{}\n{}\n{}", signing_algorithm, stamp, scope, digest)));
}

[[noreturn]] void throw_invalid(std::string message) {
  throw ApiError(ErrorCode::InvalidSignature, std::move(message));
}

// SDKs look for these words, and then correct their clock by the Date header.
void check_freshness(Instant signed_at, Instant now) {
  if (signed_at < now - max_skew) {
    throw_invalid(fmt::format("Signature expired: {} is now earlier than {} ({} - 15 min.)",
                              stamp_of(signed_at), stamp_of(now - max_skew), stamp_of(now)));
  }
  if (signed_at > now + max_skew) {
    throw_invalid(fmt::format("Signature not yet current: {} is still later than {} ({} + 15 min.)",
                              stamp_of(signed_at), stamp_of(now + max_skew), stamp_of(now)));
  }
}

void check_scope(const Authorization& authorization, std::string_view service_name,
                 std::string_view stamp) {
  if (authorization.service != service_name) {
    throw_invalid(
        fmt::format("Credential should be scoped to correct service: '{}'.", service_name));
  }
  if (authorization.date != stamp.substr(0, date_size)) {
    throw_invalid(fmt::format(
        "Date in Credential scope does not match YYYYMMDD from ISO-8601 version of date from "
        "HTTP: '{}' != '{}', from '{}'.",
        authorization.date, stamp.substr(0, date_size), stamp));
  }
}

void check_coverage(const http::Request& request, std::string_view signed_headers) {
  const auto names = split(signed_headers, ';');
  const auto require = [&](std::string_view header) {
    if (std::ranges::find(names, lower_case(header)) != names.end()) return;
    throw ApiError(ErrorCode::IncompleteSignature,
                   fmt::format("'{}' must be a 'SignedHeader' in the AWS Authorization.", header));
  };
  require("Host");
  // Otherwise a captured DescribeTable could be sent again as a DeleteTable.
  if (http::find_header(request, "X-Amz-Target")) require("X-Amz-Target");
}

}  // namespace

void sign(http::Request& request, const Keys& keys, std::string_view region, Instant now) {
  const std::string stamp = stamp_of(now);
  request.insert("X-Amz-Date", stamp);
  if (!keys.session_token.empty()) request.insert("X-Amz-Security-Token", keys.session_token);
  // The signature must cover the values as they will be sent.
  http::replace_line_breaks(request);
  std::set<std::string> headers;
  for (const auto& field : request) headers.insert(lower_case(field.name_string()));
  const std::string names = fmt::format("{}", fmt::join(headers, ";"));
  request.insert("Authorization",
                 fmt::format("{} Credential={}/{}, SignedHeaders={}, Signature={}",
                             signing_algorithm, keys.access_key, scope_of(request, stamp, region),
                             names, signature_of(request, names, stamp, region, keys)));
}

void verify(const http::Request& request, const Authorization& authorization, const Keys& keys,
            Instant now) {
  if (!keys.session_token.empty() &&
      !equal_in_constant_time(http::header(request, "X-Amz-Security-Token"), keys.session_token)) {
    throw_unrecognized_client();
  }
  const Instant signed_at = time_of_signing(request);
  check_coverage(request, authorization.signed_headers);
  check_freshness(signed_at, now);
  const std::string stamp = stamp_of(signed_at);
  check_scope(authorization, service_of(request), stamp);
  const std::string expected =
      signature_of(request, authorization.signed_headers, stamp, authorization.region, keys);
  if (!equal_in_constant_time(authorization.signature, expected)) {
    throw_invalid(
        "The request signature we calculated does not match the signature you provided. Check "
        "your AWS Secret Access Key and signing method. Consult the service documentation for "
        "details.");
  }
}

void throw_unrecognized_client() {
  throw ApiError(ErrorCode::UnrecognizedClient,
                 "The security token included in the request is invalid.");
}

}  // namespace freshet::auth

#include "auth/signature.hpp"

#include <array>
#include <functional>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "auth/credentials.hpp"
#include "model/error.hpp"

namespace freshet::auth {
namespace {

using namespace std::chrono_literals;
using namespace std::chrono;
using doctest::Contains;

const Keys keys{"AKID", "secret/key+"};
const Instant signed_at = sys_days(2026y / 1 / 2) + 3h + 4min + 5s;

http::Request list_tables() {
  http::Request request(http::Verb::post, "/", 11, "{}");
  request.insert("X-Amz-Target", "DynamoDB_20120810.ListTables");
  request.insert("Host", "localhost:8000");
  request.insert("Content-Type", "application/x-amz-json-1.0");
  return request;
}

http::Request signed_with(const Keys& signer, http::Request request = list_tables()) {
  sign(request, signer, "eu-west-2", signed_at);
  return request;
}

std::string authorization_of(const http::Request& request) {
  return std::string(http::header(request, "Authorization"));
}

// Replaces text wherever it occurs in a header.
http::Request edited(http::Request request, std::string_view from, std::string_view to) {
  const http::Fields before = request;
  request.clear();
  for (const auto& field : before) {
    std::string line = std::string(field.name_string()) + ':' + std::string(field.value());
    if (const auto at = line.find(from); at != std::string::npos) line.replace(at, from.size(), to);
    request.insert(line.substr(0, line.find(':')), line.substr(line.find(':') + 1));
  }
  return request;
}

std::string outcome_of(const std::function<void()>& action) {
  try {
    action();
    return "accepted";
  } catch (const ApiError& error) {
    return std::string(name_of(error.code())) + ": " + error.message();
  }
}

doctest::String verdict(const http::Request& request, Instant now = signed_at,
                        const Keys& known = keys) {
  const auto check = [&] {
    verify(request, Authorization::parse(http::header(request, "Authorization")), known, now);
  };
  return outcome_of(check).c_str();
}

TEST_CASE("signatures equal those that botocore 1.43 makes") {
  CHECK(authorization_of(signed_with(keys)) ==
        "AWS4-HMAC-SHA256 Credential=AKID/20260102/eu-west-2/dynamodb/aws4_request, "
        "SignedHeaders=content-type;host;x-amz-date;x-amz-target, "
        "Signature=cb8c101dcec1ec7d6301ad234e02ccbbb323a290fd7ec52e3bcb520385cd6eaa");

  http::Request odd(http::Verb::get, "/a%20b/c?z=1&a-b=2&a=%2F&empty", 11);
  odd.insert("Host", "localhost:8000");
  odd.insert("My-Header", "a   b");
  CHECK(authorization_of(signed_with({"AKID", "secret/key+", "token"}, odd))
            .ends_with("6c71aab0781de045339911415bea8e6ecef982731c5e5b0ac8eb8aa828c90a99"));
}

TEST_CASE("a signature holds for 15 minutes either way") {
  const http::Request request = signed_with(keys);
  CHECK(verdict(request, signed_at + 15min) == "accepted");
  CHECK(verdict(request, signed_at - 15min) == "accepted");
  CHECK(verdict(request, signed_at + 15min + 1s) ==
        "InvalidSignatureException: Signature expired: 20260102T030405Z is now earlier than "
        "20260102T030406Z (20260102T031906Z - 15 min.)");
  CHECK(verdict(request, signed_at - 15min - 1s) == Contains("Signature not yet current"));
}

TEST_CASE("a request that was changed after signing is refused") {
  const http::Request request = signed_with(keys);
  const Contains mismatch("InvalidSignatureException: The request signature we calculated");
  CHECK(verdict(signed_with({"AKID", "wrong"})) == mismatch);
  CHECK(verdict(edited(request, "ListTables", "DeleteTable")) == mismatch);
  CHECK(verdict(edited(request, "eu-west-2", "eu-west-1")) == mismatch);
  CHECK(verdict(edited(request, "T030405Z", "T030406Z")) == mismatch);
  CHECK(verdict(edited(request, "6eaa", "")) == mismatch);
  std::array changed{request, request, request};
  changed[0].method(http::Verb::put);
  changed[1].target("/x");
  changed[2].body() += 'x';
  for (const http::Request& each : changed) CHECK(verdict(each) == mismatch);
  CHECK(verdict(edited(request, "/dynamodb/", "/s3/")) == Contains("correct service"));
  CHECK(verdict(edited(request, "/20260102/", "/20260101/")) == Contains("Date in Credential"));
  CHECK(verdict(edited(request, "host;", "")) == Contains("'Host' must be"));
  CHECK(verdict(edited(request, ";x-amz-target", "")) == Contains("'X-Amz-Target' must be"));
  CHECK(verdict(edited(request, "T030405Z", "")) == Contains("Date must be in ISO-8601"));
  CHECK(verdict(edited(request, "X-Amz-Date:", "Other:")) == Contains("requires existence"));
}

TEST_CASE("temporary keys need their session token") {
  const Keys temporary{"AKID", "secret/key+", "token"};
  CHECK(verdict(signed_with(temporary), signed_at, temporary) == "accepted");
  CHECK(verdict(signed_with(keys), signed_at, temporary) == Contains("UnrecognizedClient"));
}

TEST_CASE("credentials admit only their own keys") {
  const auto credentials =
      Credentials::parse("[a]\naws_access_key_id=AKID\naws_secret_access_key=secret/key+");
  const auto admit = [&](const Keys& signer) {
    const http::Request request = signed_with(signer);
    const auto authorization = Authorization::parse(http::header(request, "Authorization"));
    return outcome_of([&] {
      const Profile& profile = credentials.authenticate(request, authorization, signed_at);
      CHECK(profile.name == "a");
    });
  };
  CHECK(admit(keys) == "accepted");
  CHECK(admit({"AKID", "wrong"}).starts_with("InvalidSignature"));
  CHECK(admit({"OTHER", "secret/key+"}).starts_with("UnrecognizedClient"));
}

TEST_CASE("the Authorization header parses with any spacing and order") {
  for (const char* header :
       {"AWS4-HMAC-SHA256 Credential=a/b/d/r-1/s/aws4_request, SignedHeaders=h;i, Signature=f",
        "AWS4-HMAC-SHA256  Signature=f,SignedHeaders=h;i Credential=a/b/d/r-1/s/aws4_request,"}) {
    const Authorization parsed = Authorization::parse(header);
    CHECK(std::vector{parsed.access_key, parsed.date, parsed.region, parsed.service,
                      parsed.signed_headers, parsed.signature} ==
          std::vector<std::string_view>{"a/b", "d", "r-1", "s", "h;i", "f"});
  }
}

TEST_CASE("a malformed Authorization header gets AWS's error") {
  const std::string start = "AWS4-HMAC-SHA256 SignedHeaders=h, Signature=f, Credential=";
  for (const auto& [header, error] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "MissingAuthenticationTokenException: Request is missing Authentication Token"},
           {"Bearer x", "MissingAuthenticationTokenException"},
           {"AWS4-OTHER x", "IncompleteSignatureException: Unsupported"},
           {start, "IncompleteSignatureException: Authorization header requires 'Credential'"},
           {start + "k/r/s/aws4_request", "IncompleteSignatureException: Credential must have"},
           {start + "k/d/r/s/other", "InvalidSignatureException"},
           {start + "k/d//s/aws4_request", "InvalidSignatureException"},
           {start + "k/d/r:1/s/aws4_request", "InvalidSignatureException"},
       }) {
    const std::string_view text = header;
    CHECK(outcome_of([&] { Authorization::parse(text); }).substr(0, error.size()) == error);
  }
}

}  // namespace
}  // namespace freshet::auth

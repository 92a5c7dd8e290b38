#include "auth/signing_key.hpp"

#include <set>
#include <string>

#include <doctest/doctest.h>

namespace freshet::testing {
namespace {

TEST_CASE("a kept signing key serves only its own secret and scope, however many there are") {
  std::set<Bytes> signatures;
  for (int round = 0; round < 2; ++round) {
    for (int region = 0; region < 300; ++region) {
      const std::string scope = "20300101/r" + std::to_string(region) + "/dynamodb/aws4_request";
      for (const char* secret : {"one", "two", "one"}) {
        signatures.insert(auth::sign_in_scope(secret, scope, "text"));
      }
    }
    CHECK(signatures.size() == 600);
  }
}

}  // namespace
}  // namespace freshet::testing

#include "auth/authorization.hpp"

#include "auth/signature.hpp"
#include "fuzz/target.hpp"
#include "model/arn.hpp"

namespace freshet::fuzz {
namespace {

// The input stands in the path, the query and a header, which each have a canonical form.
void check_signing(std::string_view input) {
  const auth::Keys keys{.access_key = "key", .secret_key = "secret"};
  const Instant now = instant_at(1'800'000'000'000'000);
  http::Request request(http::Verb::post, "/" + std::string(input), 11);
  request.insert("Host", "localhost");
  request.insert("X-Input", input);
  auth::sign(request, keys, "local", now);
  const auto header = auth::Authorization::parse(http::header(request, "Authorization"));
  without_refusal([&] {
    auth::verify(request, header, keys, now);
    return true;
  });
}

bool check(std::string_view input) {
  check_signing(input);
  const auto header = auth::Authorization::parse(input);
  const TableArn arn{{std::string(auth::account_of(header.access_key)), std::string(header.region)},
                     TableName("orders")};
  require(auth::is_account_id(arn.owner.account), "every key has an account");
  require(TableArn::parse(arn.text()) == arn, "no header can change the shape of an ARN");
  require(!header.signature.empty() && !header.signed_headers.empty(), "no part is missing");
  return true;
}

const Registration registration("authorization", check);

}  // namespace
}  // namespace freshet::fuzz

#include "model/arn.hpp"

#include <doctest/doctest.h>

#include "support/values.hpp"

namespace freshet::testing {
namespace {

TEST_CASE("an ARN is read into its parts and written back") {
  const std::string table = "arn:aws:dynamodb:eu-west-2:123456789012:table/stream";
  const std::string stream = table + "/stream/2026-01-02T03:04:05.678";
  const StreamArn parts{
      {"123456789012", "eu-west-2"}, TableName("stream"), StreamLabel("2026-01-02T03:04:05.678")};
  CHECK(StreamArn::parse(stream) == parts);
  CHECK(parts.text() == stream);
  CHECK(TableArn::parse(table) == TableArn{parts.owner, parts.table});

  CHECK_FALSE(TableArn::parse(stream));
  CHECK_FALSE(StreamArn::parse(table));
  CHECK_FALSE(StreamArn::parse(table + "/stream/"));
  for (const std::string text :
       {"", "orders", "arn:aws:s3:r:1:table/t", "arn:aws:dynamodb::1:table/t",
        "arn:aws:dynamodb:r:1:table/", "arn:aws:dynamodb:r:1:index/t"}) {
    INFO(text);
    CHECK_FALSE(TableArn::parse(text));
  }
}

}  // namespace
}  // namespace freshet::testing

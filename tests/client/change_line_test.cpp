#include "client/tail/change_line.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/printable.hpp"

namespace freshet::client {
namespace {

std::string line_for(std::string_view event, std::string_view images, bool coloured = false) {
  const Json record = Json::parse(fmt::format(
      R"({{"eventName":"{}","dynamodb":{{"ApproximateCreationDateTime":1.767323045E9,
          "Keys":{{"id":{{"S":"a"}}}}{}}}}})",
      event, images));
  return change_line(record, coloured);
}

TEST_CASE("an insert shows every type of value, and its key once") {
  CHECK(line_for("INSERT", R"(,"NewImage":{"id":{"S":"a"},"a b":{"L":[{"N":"1"},{"NULL":true}]},
      "b":{"B":"AQ=="},"m":{"M":{"y":{"BOOL":false},"x":{"SS":["q","p"]}}}})") ==
        R"(2026-01-02 03:04:05 INSERT id="a"  +"a b"=[1, null]  +b=b64"AQ==")"
        R"(  +m={x: <<"p", "q">>, y: false})");
}

TEST_CASE("a modification shows only what differs, down through maps") {
  CHECK(line_for("MODIFY", R"(,
      "OldImage":{"gone":{"S":"x"},"m":{"M":{"n":{"N":"1"},"k":{"N":"0"}}},"s":{"NS":["1","2"]}},
      "NewImage":{"new":{"S":"y"},"m":{"M":{"k":{"N":"0"},"n":{"S":"1"}}},"s":{"NS":["2","1"]}})")
            .substr(20) == R"(MODIFY id="a"  -gone="x"  m.n: 1 → "1"  +new="y")");
}

TEST_CASE("with one image or none, a modification claims no difference") {
  CHECK(line_for("MODIFY", R"(,"NewImage":{"n":{"N":"2"}})").ends_with(R"("a"  now n=2)"));
  CHECK(line_for("MODIFY", R"(,"OldImage":{"n":{"N":"1"}})").ends_with(R"("a"  was n=1)"));
  CHECK(line_for("MODIFY", "").ends_with(R"(MODIFY id="a")"));
}

TEST_CASE("a record's JSON is printed as the server wrote it") {
  for (const char* time : {"1.767323045E9", "1.7E9", "2.0E9", "1767323045"}) {
    const std::string record =
        fmt::format(R"({{"eventName":"INSERT","dynamodb":{{"ApproximateCreationDateTime":{},)"
                    R"("Keys":{{"z":{{"S":"\u000a\\né"}},"a":{{"N":"1.50"}}}},"SizeBytes":12}}}})",
                    time);
    CHECK(json_line(parse_json(record).value()) == record);
  }
}

TEST_CASE("an item cannot steer the terminal") {
  CHECK(line_for("REMOVE", R"(,"OldImage":{"\u009b":{"S":"\u001b[2J\n\u007f\u202eé"}})", true)
            .ends_with("  \x1b[31m"
                       R"(-\u009b="\u001b[2J\u000a\u007f\u202eé")"
                       "\x1b[0m"));
  CHECK(printable("a\x9B\xC3") == "a\uFFFD\uFFFD");
}

}  // namespace
}  // namespace freshet::client

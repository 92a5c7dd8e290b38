#include "client/sdk/json.hpp"

#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace freshet::client {
namespace {

TEST_CASE("JSON keeps its members' order, and spells every control character alike") {
  const auto value = parse_json(R"({"z": [1, {}, [], null], "a": "\b\f\n\r\t\u0001 \\n \" \/"})");
  CHECK(json_text(value.value()) ==
        R"({"z":[1,{},[],null],"a":"\u0008\u000c\u000a\u000d\u0009\u0001 \\n \" /"})");
}

TEST_CASE("text that is malformed or nests too deeply is not JSON") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  CHECK(parse_json(nested(256)).has_value());
  for (const std::string& text : {nested(257), nested(100'000), std::string(), std::string("{} x"),
                                  std::string("\"\xFF\""), std::string("{}\0x", 4)}) {
    CHECK_FALSE(parse_json(text).has_value());
  }
}

TEST_CASE("a path finds the last member of its name, and takes null for absent") {
  const Json root = parse_json(R"({"a": {"b": 1, "b": 2, "c": null}})").value();
  CHECK(text_at(root, {"a", "b"}) == "2");
  CHECK(text_at(root, {"a", "b", "c"}).empty());
  CHECK_THROWS_WITH(require_at(root, {"a", "c"}), "the server's answer has no a.c");
}

}  // namespace
}  // namespace freshet::client

#include "base/json.hpp"

#include <doctest/doctest.h>

#include "base/json_writer.hpp"
#include "model/json_shape.hpp"
#include "support/values.hpp"

namespace freshet::testing {
namespace {

using namespace std::string_literals;

template <class Write>
std::string written(const Write& write) {
  JsonWriter out;
  write(out);
  return std::move(out).take();
}

TEST_CASE("a document is copied as it was parsed") {
  for (const auto& [text, copy] : std::vector<Case>{
           {" [ ] ", "[]"},
           {R"({"a": [1, -2, 1.50e3, null], "": {"b": {}}, "c": true})",
            R"({"a":[1,-2,1.50e3,null],"":{"b":{}},"c":true})"},
           {R"("\u0000\n\"\\\/\u00e9\ud83d\ude00")", R"("\u0000\u000a\"\\/é😀")"},
           {"123456789012345678901234567890", "123456789012345678901234567890"},
       }) {
    const JsonDocument document(text);
    CHECK(written([&](JsonWriter& out) { out.copy(document.root()); }) == copy);
  }
}

TEST_CASE("malformed JSON is refused") {
  for (const std::string& text : {""s, "{"s, "{}x"s, "{}\0x"s, "[1,]"s, "{a:1}"s, "\"\xFF\""s,
                                  R"("\ud800")"s, "\"\n\""s, "01"s}) {
    INFO(text);
    CHECK(refusal_of([&] { expect_json(text); }).starts_with("SerializationException"));
  }
}

TEST_CASE("depth is bounded") {
  const auto nested = [](std::size_t depth) {
    return refusal_of([&] { expect_json(std::string(depth, '[') + std::string(depth, ']')); });
  };
  CHECK(nested(JsonDocument::max_depth) == "accepted");
  CHECK(nested(JsonDocument::max_depth + 1) == "Nesting Levels have exceeded supported limits");
  CHECK(nested(1'000'000) == "Nesting Levels have exceeded supported limits");
}

TEST_CASE("of members with one name the last counts, and a null one is absent") {
  const JsonDocument document(R"({"b":1,"a":{"c":2},"b":3,"n":4,"n":null})");
  const JsonView root = document.root();
  CHECK(root.size() == 5);
  CHECK(root.find("b")->integer() == 3);
  CHECK_FALSE(root.find("n"));
  CHECK_FALSE(root.find("c"));

  std::string members;
  for (const JsonView member : expect_members(root))
    members.append(member.key()).append(member.text());
  CHECK(members == "ab3n");
}

TEST_CASE("a number is given only as a type that holds it") {
  const JsonDocument document(R"({"half":0.5,"huge":9223372036854775808,"text":"1"})");
  const JsonView root = document.root();
  CHECK(root.find("half")->real() == 0.5);
  CHECK_FALSE(root.find("half")->integer());
  CHECK_FALSE(root.find("huge")->integer());
  CHECK_FALSE(root.find("text")->integer());
  CHECK_FALSE(root.find("text")->real());
}

TEST_CASE("the writer separates members, elements and spliced text") {
  CHECK(json_object([](JsonWriter& out) {
          out.integer("i", INT64_MIN);
          out.array("a", [&] {
            out.real(1);
            out.real(0.5);
            out.object([] {});
          });
          out.raw(R"("x":1,"y":2)");
          out.boolean("b", false);
        }) == R"({"i":-9223372036854775808,"a":[1.0,0.5,{}],"x":1,"y":2,"b":false})");
}

TEST_CASE("the writer replaces bytes that are not UTF-8") {
  CHECK(written([](JsonWriter& out) { out.string("a\xFF\xC3\xA9\xC3"); }) == "\"a\uFFFDé\uFFFD\"");
}

TEST_CASE("the writer spells escapes as stored items do") {
  CHECK(written([](JsonWriter& out) { out.string("\b\f\n\r\t\x01\x1f\x7f\"\\n/é"); }) ==
        "\"\\u0008\\u000c\\u000a\\u000d\\u0009\\u0001\\u001f\x7f\\\"\\\\n/é\"");
}

TEST_CASE("timestamps are spelled as AWS spells them") {
  const auto spelled = [](std::int64_t micros) {
    return written([&](JsonWriter& out) { out.timestamp(instant_at(micros)); });
  };
  CHECK(spelled(1'793'723'928'000'000) == "1.793723928E9");
  CHECK(spelled(1'793'723'928'120'999) == "1.79372392812E9");
  CHECK(spelled(2'000'000'000'000'000) == "2.0E9");
  CHECK(spelled(0) == "0");
}

}  // namespace
}  // namespace freshet::testing

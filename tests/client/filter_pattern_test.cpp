#include "client/trigger/filter_pattern.hpp"

#include <stdexcept>
#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace freshet::client {
namespace {

bool matches(const std::string& pattern) {
  static const Json record = Json::parse(R"({
    "eventName": "INSERT", "size": 12, "yes": true, "nothing": null, "star": "a*b",
    "image": {"id": {"S": "Order#7.png"}, "total": {"N": "12"}, "tags": {"SS": ["a", "b"]},
              "lines": {"L": [{"S": "x"}, {"N": "1"}]}, "none": {"L": []}}})");
  return FilterPattern(pattern).matches(record);
}

std::string on_id(const std::string& entries) {
  return R"({"image":{"id":{"S":[)" + entries + "]}}}";
}

TEST_CASE("a pattern matches as Lambda's do") {
  for (const auto& [accepted, rejected] :
       std::initializer_list<std::pair<std::string, std::string>>{
           {"{}", R"({"absent":["x"]})"},
           {R"({"eventName":["MODIFY","INSERT"]})", R"({"eventName":["insert"]})"},
           {R"({"size":[12.0],"yes":[true]})", R"({"size":[12],"yes":["true"]})"},
           {R"({"nothing":[null]})", R"({"absent":[null]})"},
           {R"({"image":{"total":{"N":["12"]}}})", R"({"image":{"total":{"N":[12]}}})"},
           {R"({"size":[{"numeric":[">",1,"<=",12]}]})",
            R"({"size":[{"numeric":[">",1,"<",12]}]})"},
           {R"({"size":[{"numeric":["=",12]}]})",
            R"({"image":{"total":{"N":[{"numeric":["=",12]}]}}})"},
           {on_id(R"({"exists":true})"), R"({"image":{"id":[{"exists":true}]}})"},
           {R"({"absent":{"S":[{"exists":false}]}})", on_id(R"({"exists":false})")},
           {on_id(R"({"prefix":"Order#"})"), on_id(R"({"prefix":"order#"})")},
           {on_id(R"({"prefix":{"equals-ignore-case":"oRDER"}})"), on_id(R"({"prefix":"*"})")},
           {on_id(R"({"suffix":".png"})"), on_id(R"({"suffix":"Order"})")},
           {on_id(R"({"equals-ignore-case":"order#7.PNG"})"),
            on_id(R"({"equals-ignore-case":"order"})")},
           {on_id(R"({"wildcard":"O*#*.png"})"), on_id(R"({"wildcard":"*.png*g"})")},
           {R"({"star":[{"wildcard":"a\\*b"}]})", on_id(R"({"wildcard":"O\\*"})")},
           {on_id(R"({"anything-but":["x",1]})"), on_id(R"({"anything-but":"Order#7.png"})")},
           {on_id(R"({"anything-but":{"prefix":"x"}})"),
            on_id(R"({"anything-but":{"suffix":["x","g"]}})")},
           {R"({"size":[{"anything-but":1}]})", R"({"absent":[{"anything-but":1}]})"},
           {R"({"image":{"tags":{"SS":["b"]}}})", R"({"image":{"tags":{"SS":["c"]}}})"},
           {R"({"image":{"lines":{"L":{"N":["1"]}}}})",
            R"({"image":{"none":{"L":[{"exists":true}]}}})"},
           {R"({"$or":[{"size":[1]},{"yes":[true]}]})", R"({"size":[1],"$or":[{"yes":[true]}]})"},
       }) {
    const std::string both = std::string(accepted).append(" and ").append(rejected);
    INFO(both);
    CHECK(matches(accepted));
    CHECK_FALSE(matches(rejected));
  }
}

TEST_CASE("a bad pattern is refused with the place of the fault") {
  for (const auto& [pattern, fault] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{eventName: 1}", "must be a JSON object"},
           {"[]", "must be a JSON object"},
           {R"({"a":"x"})", R"("a" needs a list, such as ["x"])"},
           {R"({"a":[]})", R"("a" must not be empty)"},
           {R"({"a":{}})", R"("a" must not be empty)"},
           {R"({"a":[[1]]})", R"("a" may list only)"},
           {R"({"a":[{"prefix":"x","suffix":"y"}]})", R"("a" may list only)"},
           {R"({"a":[{"begins":"x"}]})", R"("begins" is not a known operator)"},
           {R"({"a":[{"prefix":1}]})", R"("prefix" needs a string)"},
           {R"({"a":[{"exists":"true"}]})", R"("exists" needs true or false)"},
           {R"({"a":[{"numeric":[">"]}]})", R"("numeric" needs one or two)"},
           {R"({"a":[{"numeric":[">","1"]}]})", R"("numeric" needs a number)"},
           {R"({"a":[{"numeric":["!=",1]}]})", R"("numeric" compares with)"},
           {R"({"a":[{"anything-but":{"exists":true}}]})", R"("anything-but" needs)"},
           {R"({"$or":[1]})", R"("$or" needs a list of patterns)"},
       }) {
    const std::string text = pattern;
    CHECK_THROWS_WITH_AS(matches(text), doctest::Contains(fault), std::invalid_argument);
  }
}

}  // namespace
}  // namespace freshet::client

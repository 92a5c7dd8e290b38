#include "model/value_json.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/invariant.hpp"
#include "model/error.hpp"
#include "model/json_shape.hpp"
#include "model/value_rules.hpp"

namespace freshet {
namespace {

Value read_at(JsonView json, std::size_t level);

std::string read_string(JsonView json) { return std::string(expect_string(json)); }
Number read_number(JsonView json) { return Number::parse(expect_string(json)); }
Binary read_binary(JsonView json) { return {expect_base64(json)}; }

Null read_null(JsonView json) {
  if (!expect_boolean(json)) {
    throw invalid_parameter("Null attribute value types must have the value of true");
  }
  return {};
}

// The odd grammar and spacing in these messages are AWS's.
ApiError empty_set(ValueType type) {
  if (type == ValueType::BinarySet) return invalid_parameter("Binary sets should not be empty");
  return invalid_parameter(fmt::format("An {} set  may not be empty",
                                       type == ValueType::StringSet ? "string" : "number"));
}

ApiError duplicates_in(JsonView members, ValueType type) {
  if (type == ValueType::NumberSet) return validation_error("Input collection contains duplicates");
  std::string listed;
  std::string_view separator;
  for (const JsonView member : members) {
    listed.append(std::exchange(separator, ", ")).append(member.text());
  }
  return invalid_parameter(fmt::format("Input collection [{}]{} contains duplicates.", listed,
                                       type == ValueType::BinarySet ? "of type BS" : ""));
}

template <class Member>
Set<Member> read_set(JsonView json, ValueType type, Member (*read_member)(JsonView)) {
  if (expect_array(json).empty()) throw empty_set(type);
  std::vector<Member> members;
  members.reserve(json.size());
  for (const JsonView member : json) members.push_back(read_member(member));
  std::optional<Set<Member>> set = set_of(std::move(members));
  if (!set) throw duplicates_in(json, type);
  return std::move(*set);
}

List read_list(JsonView json, std::size_t level) {
  List list;
  list.reserve(expect_array(json).size());
  for (const JsonView element : json) list.push_back(read_at(element, level + 1));
  return list;
}

Map read_map(JsonView json, std::size_t level) {
  std::vector<Attribute> attributes;
  attributes.reserve(expect_object(json).size());
  for (const JsonView member : json) {
    check_attribute_name(member.key());
    attributes.push_back({std::string(member.key()), read_at(member, level + 1)});
  }
  return Map(std::move(attributes));
}

struct Typed {
  ValueType type;
  JsonView content;
};

// AWS ignores members that are null or that it does not know.
Typed only_type_of(JsonView json) {
  constexpr std::string_view rule = "must contain exactly one of the supported datatypes";
  if (!json.is(JsonKind::Null)) expect_object(json);
  std::optional<Typed> found;
  for (const JsonView member : json) {
    const std::optional<ValueType> type = value_types.find(member.key());
    if (!type || member.is(JsonKind::Null)) continue;
    if (found && found->type != *type) {
      throw validation_error(
          fmt::format("Supplied AttributeValue has more than one datatypes set, {}", rule));
    }
    found = Typed{*type, member};
  }
  if (!found) throw validation_error(fmt::format("Supplied AttributeValue is empty, {}", rule));
  return *found;
}

Value read_at(JsonView json, std::size_t level) {
  check_nesting_level(level);
  const auto [type, content] = only_type_of(json);
  switch (type) {
    case ValueType::String:
      return Value(read_string(content));
    case ValueType::Number:
      return Value(read_number(content));
    case ValueType::Binary:
      return Value(read_binary(content));
    case ValueType::Bool:
      return Value(expect_boolean(content));
    case ValueType::Null:
      return Value(read_null(content));
    case ValueType::StringSet:
      return Value(read_set(content, type, read_string));
    case ValueType::NumberSet:
      return Value(read_set(content, type, read_number));
    case ValueType::BinarySet:
      return Value(read_set(content, type, read_binary));
    case ValueType::List:
      return Value(read_list(content, level));
    case ValueType::Map:
      return Value(read_map(content, level));
  }
  invariant_broken("every type can be read", __FILE__, __LINE__);
}

struct ContentWriter {
  JsonWriter& out;

  void operator()(const std::string& text) const { out.string(text); }
  void operator()(const Number& number) const { out.string(number.text()); }
  void operator()(const Binary& binary) const { out.string(to_base64(binary.bytes)); }
  void operator()(bool value) const { out.boolean(value); }
  void operator()(Null) const { out.boolean(true); }
  void operator()(const Map& map) const { write_item(out, map); }

  template <class Member>
  void operator()(const Set<Member>& set) const {
    out.array([&] {
      for (const Member& member : set.members) (*this)(member);
    });
  }

  void operator()(const List& list) const {
    out.array([&] {
      for (const Value& element : list) write_value(out, element);
    });
  }
};

}  // namespace

Value read_value(JsonView json) { return read_at(json, 1); }

Item read_item(JsonView json) { return read_map(json, 0); }

void write_value(JsonWriter& out, const Value& value) {
  out.object([&] { std::visit(ContentWriter{out.key(name_of(value.type()))}, value.variant()); });
}

void write_item(JsonWriter& out, const Item& item) {
  out.object([&] {
    for (const Attribute& attribute : item) write_value(out.key(attribute.name), attribute.value);
  });
}

}  // namespace freshet

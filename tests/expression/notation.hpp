#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expression/parse.hpp"
#include "expression/tree.hpp"
#include "support/values.hpp"

// Short ways to write items, requests and trees in tables of tests.
namespace freshet::testing {

// Parses a PartiQL tuple, such as {'a': [1, <<'x'>>]}.
Item item(std::string_view tuple);

// Each parses with the same placeholders: #dotted is "a.b" and #name is "name"; :0 to :3 are those
// numbers; and :a, :b, :ab, :empty, :S, :bytes, :true, :null, :list, :map, :strings and :numbers.
expression::Condition condition(std::string_view text);
expression::Condition key_condition(std::string_view text);
expression::Update update(std::string_view text);
expression::Projection projection(std::string_view text);

// These print a tree in prefix form, such as AND(=(a, 1), NOT(attribute_exists(b))).
std::string shown(const expression::Condition& condition);
std::string shown(const std::optional<expression::Condition>& condition);
std::string shown(const expression::Update& update);
// These print a PartiQL literal.
std::string shown(const Value& value);
std::string shown(const Item& item);

}  // namespace freshet::testing

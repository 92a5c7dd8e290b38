#include "model/key_schema.hpp"

#include <fmt/format.h>

#include "model/error.hpp"

namespace freshet {

void copy_key(const KeySchema& schema, const Item& from, Item& into) {
  for (const KeyAttribute& attribute : schema.attributes) {
    if (const Value* value = from.find(attribute.name)) into.set(attribute.name, *value);
  }
}

void check_not_empty(const KeyAttribute& attribute, const Value& value) {
  if (!is_empty_key_value(value)) return;
  throw validation_error(fmt::format(
      "One or more parameter values are not valid. The AttributeValue for a key attribute cannot "
      "contain an empty {} value. Key: {}",
      value.type() == ValueType::Binary ? "binary" : "string", attribute.name));
}

}  // namespace freshet

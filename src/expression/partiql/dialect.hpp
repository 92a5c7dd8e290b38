#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expression/grammar.hpp"

namespace freshet::expression::partiql {

// What PartiQL adds to the shared grammar: its names, literals and parameters, and tests such as
// IS MISSING. The parser of whole statements derives from this.
class Dialect : public Grammar {
 protected:
  // Throws ValidationException unless there is one parameter for each question mark.
  Dialect(std::string_view statement, std::vector<Value> parameters);

  // Takes a word that is not a keyword, or any text in double quotes.
  std::string identifier();

  std::optional<Value> constant() override;
  ApiError syntax_error() const override;
  ApiError invalid(std::string_view detail) const override;

 private:
  std::string attribute_name() override;
  std::string function_name() override;
  Condition test_of(Operand subject) override;
  Path::Step subscript() override;

  Condition type_test(Operand subject);
  std::optional<Value> number();
  List elements_until(std::string_view close);
  Map tuple();

  std::vector<Value> parameters_;
  std::size_t parameters_taken_ = 0;
};

}  // namespace freshet::expression::partiql

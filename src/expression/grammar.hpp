#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expression/tokens.hpp"
#include "expression/tree.hpp"
#include "model/error.hpp"

namespace freshet::expression {

// The recursive descent that expressions and PartiQL share: conditions, operands and paths. Each
// language supplies its names, constants and wording.
//
// AWS reports a syntax error before any other, wherever it lies. So syntax errors are thrown at
// once, and the first other error is deferred to finish(). Use no tree until that has returned.
class Grammar {
 public:
  virtual ~Grammar() = default;

  // Each parses its construct from the next tokens. An assigned value is the right side of a SET.
  Condition condition();
  Operand assigned_value();
  Path path();

  // Throws a syntax error if any token is left, and otherwise the deferred error, if there is one.
  void finish();

 protected:
  // Counts one level of recursion while it lives. Throws if the levels could exhaust the stack.
  class Nested {
   public:
    explicit Nested(Grammar& grammar);
    ~Nested() { --depth_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    std::size_t& depth_;
  };

  explicit Grammar(Tokens tokens) : tokens_(std::move(tokens)) {}

  // Takes one name of a path.
  virtual std::string attribute_name() = 0;
  // Takes a constant. If none comes next, it takes nothing and returns nullopt.
  virtual std::optional<Value> constant() = 0;
  // The language's error for a next token that does not belong there.
  virtual ApiError syntax_error() const = 0;
  // The language's error for any other fault.
  virtual ApiError invalid(std::string_view detail) const = 0;
  // Takes the name of a function, and returns it as vocabulary.hpp would spell it.
  virtual std::string function_name() { return std::string(tokens_.take().text); }
  // Parses the rest of a test, after its first operand.
  virtual Condition test_of(Operand subject);
  // Parses what stands between square brackets in a path.
  virtual Path::Step subscript();

  // Parses the candidates of an IN, up to and including the bracket `close`.
  Condition membership(Operand subject, std::string_view close);
  // These take a constant, or the given symbol or keyword, or else throw a syntax error.
  Value required_constant();
  void expect(std::string_view spelling);
  // Keeps the error for finish() to throw, unless an earlier one is kept already.
  void defer_error(std::string detail);

  Tokens tokens_;

 private:
  // Conditions and updates allow different functions.
  enum class Use { Condition, Update };

  struct Call {
    std::string name;
    std::vector<Operand> arguments;
  };

  Condition chain(Condition::Kind kind, Condition (Grammar::*part)());
  Condition conjunction();
  Condition factor();
  Condition predicate();
  Operand operand(Use use);
  std::vector<Operand> operands_until(std::string_view close, Use use);
  bool at_call() const;
  Call call(Use use);
  Condition as_condition(Call function);
  Operand as_operand(Call function, Use use);
  void defer_function_error(std::string_view name, Use use);

  std::optional<std::string> deferred_error_;
  std::size_t depth_ = 0;
};

}  // namespace freshet::expression

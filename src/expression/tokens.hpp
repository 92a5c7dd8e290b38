#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"

namespace freshet::expression {

constexpr bool is_word_character(char c) { return is_alphanumeric(c) || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The position of the first character at or after `from` for which `belongs` is false, or the end.
std::size_t end_of_run(std::string_view text, std::size_t from, bool (*belongs)(char));

struct Token {
  enum class Kind {
    Word,
    Number,
    // "#name" in an expression, or a name in double quotes in PartiQL.
    EscapedName,
    // ":value" in an expression, or a string in single quotes in PartiQL.
    Constant,
    // An operator, punctuation, or any character that has no meaning.
    Symbol,
    // A comment, which Tokens drops.
    Comment,
    End,
  };

  Kind kind;
  // This points into the source, and includes any quotes or sigil.
  std::string_view text;

  // Whether this is the given symbol or, in any letter case, keyword.
  bool is(std::string_view spelling) const { return equals_ignoring_case(text, spelling); }
};

// The symbol that the text begins with: <>, <= or >=, or else its first UTF-8 character.
Token symbol_at(std::string_view text);

// A cursor over a source's tokens, without white space and comments. The source must outlive it.
class Tokens {
 public:
  // `first_token` is the language's lexer. It is given the rest of the source, which is never
  // empty, and returns a token of at least one character from its start.
  Tokens(std::string_view source, Token (*first_token)(std::string_view rest));

  // These return a coming token, and only take() moves past it. At the end, they return End.
  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  // The token that was taken last, or End if none has been.
  const Token& previous() const { return position_ == 0 ? tokens_.back() : tokens_[position_ - 1]; }
  // Takes the next token if it is that symbol or keyword.
  bool accept(std::string_view spelling);
  bool at_end() const { return peek().kind == Token::Kind::End; }

  // Given that peek(ahead) is "(", returns the distance to its ")", or to the end if it has none.
  std::size_t distance_to_close(std::size_t ahead = 0) const;
  // The text that a syntax error quotes, from the previous token to the one after the next.
  std::string_view surroundings() const;

 private:
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
};

}  // namespace freshet::expression

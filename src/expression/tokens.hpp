#pragma once

#include <string_view>
#include <vector>

#include "base/ascii.hpp"

namespace freshet::expression {

constexpr bool is_word_character(char c) { return is_alphanumeric(c) || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The position of the first character at or after `from` that does not belong.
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
    Blank,
    End,
  };

  Kind kind;
  // As written, within the source.
  std::string_view text;

  // Whether this is the given symbol or, in any letter case, keyword.
  bool is(std::string_view spelling) const { return equals_ignoring_case(text, spelling); }
};

// The comparison of two characters that the text begins with, or else its first character.
Token symbol_at(std::string_view text);

// A source as tokens, without its blanks, and a position among them.
class Tokens {
 public:
  // `first_token` is given text that is not empty, and must take some of it.
  Tokens(std::string_view source, Token (*first_token)(std::string_view));

  // Looking past the end gives the End token.
  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  // Takes the next token if it is that symbol or keyword.
  bool accept(std::string_view spelling);
  bool at_end() const { return peek().kind == Token::Kind::End; }

  // How far ahead the parenthesis lies that closes the one `ahead`, or else the end.
  std::size_t distance_to_close(std::size_t ahead = 0) const;
  // The source from the previous token to the one after the next.
  std::string_view surroundings() const;

 private:
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
};

}  // namespace freshet::expression

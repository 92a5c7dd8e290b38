#include "expression/tokens.hpp"

#include <algorithm>

namespace freshet::expression {

std::size_t end_of_run(std::string_view text, std::size_t from, bool (*belongs)(char)) {
  while (from < text.size() && belongs(text[from])) ++from;
  return from;
}

Token symbol_at(std::string_view text) {
  const std::string_view pair = text.substr(0, 2);
  if (pair == "<>" || pair == "<=" || pair == ">=") return {Token::Kind::Symbol, pair};
  const auto continues_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  return {Token::Kind::Symbol, text.substr(0, end_of_run(text, 1, continues_character))};
}

Tokens::Tokens(std::string_view source, Token (*first_token)(std::string_view)) {
  tokens_.reserve(16);
  while (true) {
    source.remove_prefix(end_of_run(source, 0, is_space));
    if (source.empty()) break;
    const Token token = first_token(source);
    if (token.kind != Token::Kind::Comment) tokens_.push_back(token);
    source.remove_prefix(token.text.size());
  }
  tokens_.push_back({Token::Kind::End, source});
}

const Token& Tokens::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() { return at_end() ? peek() : tokens_[position_++]; }

bool Tokens::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  take();
  return true;
}

std::size_t Tokens::distance_to_close(std::size_t ahead) const {
  for (std::size_t open = 0; peek(ahead).kind != Token::Kind::End; ++ahead) {
    if (peek(ahead).text == "(") ++open;
    if (peek(ahead).text == ")" && --open == 0) break;
  }
  return ahead;
}

std::string_view Tokens::surroundings() const {
  if (tokens_.size() == 1) return {};
  const std::string_view first = tokens_[position_ == 0 ? 0 : position_ - 1].text;
  const std::string_view last = tokens_[std::min(position_ + 1, tokens_.size() - 2)].text;
  return {first.begin(), last.end()};
}

}  // namespace freshet::expression

#include "http/request_parser.hpp"

#include <optional>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

namespace freshet::http {
namespace {

// A parser with a budget of its own.
struct Reading {
  explicit Reading(const Limits& chosen) : limits(chosen) { parser.eager(true); }

  // Offers the bytes `piece` at a time, as a socket might, until the parser ends or refuses.
  std::optional<Refusal> feed(std::string_view bytes, std::size_t piece) {
    std::string unparsed;
    for (std::size_t at = 0; at < bytes.size() && !parser.is_done(); at += piece) {
      unparsed += bytes.substr(at, piece);
      beast::error_code error;
      unparsed.erase(0, parser.put(boost::asio::buffer(unparsed), error));
      if (error && error != beast::http::error::need_more) return refusal_for(error);
    }
    return std::nullopt;
  }

  Limits limits;
  ByteBudget budget{limits.max_bytes_in_flight};
  ByteBudget::Share share{budget};
  RequestParser parser{limits, share};
};

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

const std::string post_line = "POST / HTTP/1.1\r\n";
const std::string chunked_head = post_line + "Transfer-Encoding: chunked\r\n\r\n";
constexpr Limits small_limits{.max_header_bytes = 200, .max_body_bytes = 20};

TEST_CASE("a request reads the same however its bytes are divided") {
  struct Case {
    std::string bytes;
    std::string body;
  };
  for (const Case& request : std::initializer_list<Case>{
           {post_line + "\r\n", ""},
           {post_line + "Content-Length: 20\r\n\r\n" + repeated("x", 20), repeated("x", 20)},
           {chunked_head + "0\r\n\r\n", ""},
           {chunked_head + "2;a=b\r\nhi\r\n3\r\n yo\r\n0\r\nLate: x\r\n\r\n", "hi yo"},
       }) {
    for (std::size_t piece = 1; piece <= request.bytes.size(); ++piece) {
      INFO(request.bytes, " in pieces of ", piece);
      Reading reading(small_limits);
      REQUIRE_FALSE(reading.feed(request.bytes, piece));
      CHECK(reading.parser.is_done());
      CHECK(reading.parser.get().body() == request.body);
      CHECK_FALSE(find_header(reading.parser.get(), "Late"));
    }
  }
}

TEST_CASE("a bad request is refused alike however its bytes are divided") {
  using enum Refusal;
  struct Case {
    std::string bytes;
    Refusal refusal;
  };
  for (const Case& request : std::initializer_list<Case>{
           {post_line + "Content-Length: 21\r\n\r\n", BodyTooLarge},
           {chunked_head + "1\r\nx\r\n14\r\n", BodyTooLarge},
           {post_line + repeated("A: b\r\n", 40) + "\r\n", HeadersTooLarge},
           {post_line + "A: " + repeated("b", 300), HeadersTooLarge},
           {chunked_head + "zz\r\n", Malformed},
           {"PRI * HTTP/2.0\r\n\r\n", Malformed},
           {post_line + "Content-Length: -1\r\n\r\n", Malformed},
           {post_line + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", Malformed},
           {post_line + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", Malformed},
           {post_line + "Transfer-Encoding: gzip\r\n\r\n", Malformed},
       }) {
    for (std::size_t piece = 1; piece <= request.bytes.size(); ++piece) {
      INFO(request.bytes, " in pieces of ", piece);
      REQUIRE(Reading(small_limits).feed(request.bytes, piece) == request.refusal);
    }
  }
}

TEST_CASE("a declared length takes no memory until the body arrives") {
  Reading reading(Limits{});
  REQUIRE_FALSE(reading.feed(post_line + "Content-Length: 9999999\r\n\r\nhi", 4096));
  CHECK(reading.parser.get().body() == "hi");
  CHECK(reading.parser.get().body().capacity() < 1000);
}

TEST_CASE("a header with very many fields needs room in the budget") {
  const Limits no_room{.max_bytes_in_flight = 0};
  CHECK_FALSE(Reading(no_room).feed(post_line + repeated("A: b\r\n", 50) + "\r\n", 4096));
  const std::string crowded = post_line + repeated("A: b\r\n", 5000) + "\r\n";
  CHECK(Reading(no_room).feed(crowded, 4096) == Refusal::Overloaded);
  CHECK_FALSE(Reading(Limits{}).feed(crowded, 4096));
}

}  // namespace
}  // namespace freshet::http

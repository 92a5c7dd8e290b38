#include <doctest/doctest.h>

#include "base/codec.hpp"
#include "base/packing.hpp"
#include "base/quantity.hpp"
#include "base/time.hpp"
#include "support/values.hpp"

namespace freshet::testing {
namespace {

using namespace std::literals;

TEST_CASE("base64 matches RFC 4648, and only its padded form is read") {
  for (const auto& [bytes, text] : std::vector<Case>{{"", ""},
                                                     {"f", "Zg=="},
                                                     {"fo", "Zm8="},
                                                     {"foo", "Zm9v"},
                                                     {"\xFB\xFF\0\0"s, "+/8AAA=="}}) {
    CHECK(to_base64(bytes) == text);
    CHECK(from_base64(text) == bytes);
  }
  for (const std::string text : {"Zg", "Zg=", "Z===", "====", "Zg==Zg==", " Zm8", "-_8="}) {
    INFO(text);
    CHECK_FALSE(from_base64(text));
  }
}

TEST_CASE("checksums match their standards' check values") {
  CHECK(crc32_of("123456789") == 0xCBF43926);
  CHECK(to_hex(sha256_of("abc")) ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("durations and sizes need a unit, and have a ceiling") {
  CHECK(parse_duration("250ms") == 250ms);
  CHECK(parse_duration("0s") == 0s);
  CHECK(parse_duration("2m") == 120s);
  CHECK(parse_duration("1.5h") == 90min);
  CHECK(parse_duration("7d") == 168h);
  for (const std::string text : {"", "5", "s", "-1s", "1e3s", "1w", "1sx", "infs", "36526d"}) {
    INFO(text);
    CHECK_FALSE(parse_duration(text));
  }
  CHECK(parse_size("12B") == 12);
  CHECK(parse_size("0.5KB") == 512);
  CHECK(parse_size("16MB") == 16'777'216);
  CHECK_FALSE(parse_size("16"));
  CHECK_FALSE(parse_size("1025GB"));
}

TEST_CASE("a timestamp is UTC, cut to the millisecond") {
  CHECK(format_timestamp(instant_at(0)) == "1970-01-01T00:00:00.000");
  CHECK(format_timestamp(instant_at(1'709'251'199'999'999)) == "2024-02-29T23:59:59.999");
}

TEST_CASE("packed fields are big-endian, and cannot be read past their end") {
  Bytes bytes;
  pack(bytes, std::uint16_t{0x0102});
  pack(bytes, std::int32_t{-2});
  pack_sized(bytes, "ab");
  CHECK(to_hex(bytes) == "0102fffffffe000000026162");

  Unpacker unpacker(bytes);
  CHECK(unpacker.take<std::uint16_t>() == 0x0102);
  CHECK(unpacker.take<std::int32_t>() == -2);
  CHECK(std::string(unpacker.take_sized()) == "ab");
  CHECK_THROWS_AS(unpacker.take<std::uint8_t>(), std::out_of_range);
  CHECK_THROWS_AS(Unpacker("\0\0\0\3ab"sv).take_sized(), std::out_of_range);
}

}  // namespace
}  // namespace freshet::testing

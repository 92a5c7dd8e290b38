#include "api/stamp.hpp"

#include <random>

#include <fmt/format.h>

#include "base/codec.hpp"

namespace freshet::api {
namespace {

std::mt19937_64 seeded_generator() {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device()};
  return std::mt19937_64(seed);
}

}  // namespace

RequestId::RequestId() {
  static constexpr std::string_view alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
  static constexpr std::size_t characters_per_draw = 12;
  static thread_local std::mt19937_64 random = seeded_generator();
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < characters_.size(); ++i, bits /= alphabet.size()) {
    if (i % characters_per_draw == 0) bits = random();
    characters_[i] = alphabet[bits % alphabet.size()];
  }
}

void stamp(http::Response& response, const RequestId& id) {
  response.insert("x-amzn-RequestId", id.text());
  const fmt::format_int checksum(crc32_of(response.body()));
  response.insert("x-amz-crc32", {checksum.data(), checksum.size()});
}

}  // namespace freshet::api

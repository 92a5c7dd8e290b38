#include "base/codec.hpp"
#include "base/packing.hpp"
#include "engine/format/shard_iterator.hpp"
#include "fuzz/target.hpp"

namespace freshet::fuzz {
namespace {

using engine::ShardIterator;

// The input is base64 of an iterator's fields. It gets a true check value, which no fuzzer could
// find, so that the fields are read.
bool check(std::string_view input) {
  const std::optional<Bytes> fields = from_base64(input);
  Bytes check_value;
  pack(check_value, crc32_of(fields.value_or("")));
  const std::string text = fields ? to_base64(check_value + *fields) : std::string(input);

  const ShardIterator iterator = ShardIterator::decode(text);
  require(iterator.encode() == text, "only what encode() makes is accepted");
  return true;
}

const Registration registration("iterator", check);

}  // namespace
}  // namespace freshet::fuzz

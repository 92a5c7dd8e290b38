#include "engine/format/kinesis_rows.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/format.h>

#include "base/ascii.hpp"
#include "base/packing.hpp"
#include "engine/format/layout.hpp"
#include "storage/errors.hpp"

namespace freshet::engine::kinesis_rows {

namespace {

// Wide enough for the count of all hashes, times a count of shards.
using WideHash = boost::multiprecision::uint256_t;

constexpr unsigned hash_bits = 128;
constexpr std::size_t max_hash_digits = 39;
// Every one of AWS's sequence numbers begins so.
constexpr std::string_view sequence_prefix = "49";
constexpr std::size_t sequence_position_digits = 16;

ShardNumber shard_at(const WideHash& hash, std::size_t shards) {
  const WideHash shard = (hash * shards) >> hash_bits;
  return shard.convert_to<ShardNumber>();
}

WideHash first_hash_of(ShardNumber shard, std::size_t shards) {
  return ((WideHash(shard) << hash_bits) + (shards - 1)) / shards;
}

}  // namespace

std::string holding_account(const std::string& account) { return "kinesis/" + account; }

TableArn holder_of(const KinesisArn& stream) {
  return {{holding_account(stream.owner.account), stream.owner.region}, TableName(stream.name)};
}

Record Record::decode(std::string_view bytes) try {
  Unpacker in(bytes);
  const std::string_view key = in.take_sized();
  return {std::string(key), Bytes(in.rest())};
} catch (const std::out_of_range&) {
  throw storage::Damage("a Kinesis record is cut short");
}

Bytes Record::encode() const {
  Bytes out;
  pack_sized(out, partition_key);
  return out + data;
}

storage::Scan records_after(const TableId& stream, ShardNumber shard, Position after,
                            std::size_t limit) {
  return layout::records_of(stream, shard, after, Position::at(Instant::max()), limit);
}

ShardNumber shard_for_key(std::string_view partition_key, std::size_t shards) {
  const Bytes digest = md5_of(partition_key);
  Unpacker in(digest);
  const WideHash high = in.take<std::uint64_t>();
  return shard_at((high << 64) + in.take<std::uint64_t>(), shards);
}

std::optional<ShardNumber> shard_for_hash(std::string_view hash, std::size_t shards) {
  // Boost would take a leading zero for the mark of octal.
  const bool is_decimal = !hash.empty() && hash.size() <= max_hash_digits &&
                          std::ranges::all_of(hash, is_digit) && (hash == "0" || hash[0] != '0');
  if (!is_decimal) return std::nullopt;
  const ShardNumber shard = shard_at(WideHash(std::string(hash)), shards);
  return shard < shards ? std::optional(shard) : std::nullopt;
}

std::pair<std::string, std::string> hashes_of(ShardNumber shard, std::size_t shards) {
  const WideHash last = first_hash_of(shard + 1, shards) - 1;
  return {first_hash_of(shard, shards).str(), last.str()};
}

std::string shard_id(ShardNumber shard) { return fmt::format("shardId-{:012}", shard); }

std::string sequence_number(const TableId& stream, ShardNumber shard, Position position) {
  return fmt::format("{}{:0{}}{:026}{:012}", sequence_prefix, position.micros,
                     sequence_position_digits, crc32_of(stream.text()), shard);
}

std::optional<Position> position_of(std::string_view text, const TableId& stream,
                                    ShardNumber shard) {
  if (!text.starts_with(sequence_prefix)) return std::nullopt;
  const std::string_view digits = text.substr(sequence_prefix.size(), sequence_position_digits);
  const Position position{parse_whole<std::int64_t>(digits).value_or(0)};
  return text == sequence_number(stream, shard, position) ? std::optional(position) : std::nullopt;
}

}  // namespace freshet::engine::kinesis_rows

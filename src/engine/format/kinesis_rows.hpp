// A Kinesis stream is stored as a table that has records but no items, and so gets a table's lock,
// name, deletion and purge. That table belongs to an account that no request can be from.
#pragma once

#include "engine/format/position.hpp"
#include "model/arn.hpp"
#include "storage/store.hpp"

namespace freshet::engine::kinesis_rows {

std::string holding_account(const std::string& account);
TableArn holder_of(const KinesisArn& stream);

struct Record {
  // Throws storage::Damage unless encode() made the bytes.
  static Record decode(std::string_view bytes);
  Bytes encode() const;

  std::string partition_key;
  Bytes data;
};

// The records of one shard that follow `after`.
storage::Scan records_after(const TableId& stream, ShardNumber shard, Position after,
                            std::size_t limit);

// The shards share out the numbers of 128 bits evenly.
ShardNumber shard_for_key(std::string_view partition_key, std::size_t shards);
// Nullopt unless the text is such a number, in decimal.
std::optional<ShardNumber> shard_for_hash(std::string_view hash, std::size_t shards);
// The shard's first and last numbers, in decimal.
std::pair<std::string, std::string> hashes_of(ShardNumber shard, std::size_t shards);

std::string shard_id(ShardNumber shard);

// 56 digits, which no other stream or shard issues.
std::string sequence_number(const TableId& stream, ShardNumber shard, Position position);
// Nullopt unless the number is one of that shard's.
std::optional<Position> position_of(std::string_view text, const TableId& stream,
                                    ShardNumber shard);

}  // namespace freshet::engine::kinesis_rows

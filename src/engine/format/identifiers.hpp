#pragma once

#include <optional>
#include <string>

#include "engine/format/catalog_rows.hpp"

// The only place that gives an identifier its form.
namespace freshet::engine {

// A random UUID whose first group has only digits, because shard ids include that group and KCL
// parses it as a number.
TableId random_table_id();

// A version for a table's definition. A count would repeat after the database had lost its last
// commits, and a server that had cached the lost definition would then take it for the new one.
std::int64_t random_version();

StreamLabel stream_label(Instant instant);

// A later shard gets an id that sorts later as text.
ShardId shard_id(ShardIdForm form, const TableId& table, ShardNumber number, Position start);

// The lowest start that gives a new shard an id above those of all earlier ones. `last` is the
// table's last position.
Position earliest_shard_start(ShardIdForm form, Position last);

// Makes the ids of one table's records: 32 hex digits, which no other record has.
class EventIds {
 public:
  explicit EventIds(const TableId& table);

  std::string at(Position position) const;

 private:
  Bytes prefix_;
};

// 21 digits, which compare alike as text and as numbers.
std::string sequence_number(Position position, ShardNumber shard);

// Reads a sequence number. Nullopt unless this shard could have issued it. The number just below
// the shard's first stands for the position before its start.
std::optional<Position> position_of(std::string_view text, const Shard& shard);

}  // namespace freshet::engine

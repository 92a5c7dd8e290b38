#pragma once

#include <optional>
#include <string>

#include "engine/format/catalog_rows.hpp"

// The only place that gives an identifier its form.
namespace freshet::engine {

// A random UUID. KCL reads the first group of a shard id as a number, so it holds digits only.
TableId random_table_id();

StreamLabel stream_label(Instant);

// Ids ascend as text as the number and the start do.
ShardId shard_id(ShardIdForm, const TableId&, ShardNumber, Position start);

// A shard's start must be this far above the last position for its id to be new and to ascend.
Position earliest_shard_start(ShardIdForm, Position last);

// Makes the ids of one table's records: 32 hex digits, which no other record has.
class EventIds {
 public:
  explicit EventIds(const TableId& table);

  std::string at(Position position) const;

 private:
  Bytes prefix_;
};

// 21 digits, which compare alike as text and as numbers.
std::string sequence_number(Position, ShardNumber);

// Nullopt unless the text is a number of this shard's form. The number just below the shard's
// first stands for the position before its start.
std::optional<Position> position_of(std::string_view text, const Shard&);

}  // namespace freshet::engine

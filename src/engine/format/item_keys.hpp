#pragma once

#include <optional>
#include <vector>

#include "engine/schema/table_spec.hpp"
#include "expression/tree.hpp"
#include "model/error.hpp"
#include "model/key_schema.hpp"

// An item's row key is a hash of its partition key, then its sort key in an encoding that keeps its
// order. Partitions need no order, and hashing them keeps the longest key within PostgreSQL's
// limit.
namespace freshet::engine {

// Of SHA-256. Two partitions with one hash would be one partition, so it must resist collisions.
inline constexpr std::size_t partition_hash_bytes = 16;

// A key attribute is missing or of the wrong type. Unlike other bad input, that cancels a
// transaction, with a reason for the action concerned.
class SchemaMismatch : public ApiError {
 public:
  explicit SchemaMismatch(ApiError error) : ApiError(std::move(error)) {}
  // In the words for a `Key` parameter.
  SchemaMismatch()
      : ApiError(ErrorCode::Validation, "The provided key element does not match the schema") {}
};

// The values of a key schema's attributes, in order, or of its first few.
using KeyValues = std::vector<const Value*>;

// Nullopt unless the item has each attribute, of the right type and size.
std::optional<KeyValues> key_values(const KeySchema&, const Item&);

// From at least the partition key's values. With fewer than all, a prefix of the rows that match.
Bytes row_key(const KeySchema&, const KeyValues&);

// Places a row among shards and scan segments.
std::uint32_t partition_hash(std::string_view row_key);

// These throw AWS's errors: for a `Key` parameter, which has just the key's attributes; and for a
// whole item that is to be put.
Bytes row_key_of_key(const KeySchema&, const Item& key);
Bytes row_key_of_item(const KeySchema&, const Item&);

// Throws if a value, of the right type already, is empty or makes the key too large.
void check_key_sizes(const KeySchema&, const KeyValues&);

// Throws if the path leads into a key attribute of the table or of an index.
void check_not_within_key(const TableSpec&, const expression::Path&);

}  // namespace freshet::engine

#include "postgres/statements.hpp"

#include <array>
#include <bitset>
#include <utility>

#include <fmt/format.h>

#include "base/packing.hpp"

namespace freshet::postgres {
namespace {

using storage::space_count;
using storage::sql_tables;
using Spaces = std::bitset<space_count>;

enum class Type : std::int32_t { Bytea = 17, Integer = 23, Text = 25 };

template <class Integer>
Bytes packed(Integer value) {
  Bytes bytes;
  pack(bytes, value);
  return bytes;
}

// The binary form of a one-dimensional array of `element(row)` for each row.
template <class Rows, class Element>
Bytes array_of(Type type, const Rows& rows, const Element& element) {
  Bytes array;
  const std::int32_t dimensions = 1;
  const std::int32_t has_nulls = 0;
  const std::int32_t first_index = 1;
  for (const std::int32_t field : {dimensions, has_nulls, static_cast<std::int32_t>(type),
                                   static_cast<std::int32_t>(rows.size()), first_index}) {
    pack(array, field);
  }
  for (const auto& row : rows) pack_sized(array, element(row));
  return array;
}

// Arrays are unnested in select lists: in a FROM clause, each would first be copied to a table.
//
// Each row is found by a subquery of its own, here and for erasing. Given a join, the planner would
// scan a table that was empty when the statement was prepared, and go on doing so as it grew.
std::string keys_sql(Spaces spaces) {
  std::string cases;
  for (std::size_t space = 0; space < space_count; ++space) {
    if (!spaces[space]) continue;
    cases +=
        fmt::format(" WHEN {} THEN (SELECT value FROM {} t WHERE t.{} = k.scope AND t.key = k.key)",
                    space, sql_tables[space].name, sql_tables[space].scope_column);
  }
  return fmt::format(
      " UNION ALL SELECT slot, NULL, CASE space{} END"
      " FROM (SELECT generate_subscripts($1::int4[], 1), unnest($1::int4[]), unnest($2::text[]),"
      " unnest($3::bytea[])) k(slot, space, scope, key)",
      cases);
}

std::string scan_sql(storage::Space space, bool backward, std::size_t first) {
  const storage::SqlTable& table = sql_tables[index_of(space)];
  return fmt::format(
      " UNION ALL SELECT -number, key, value FROM ("
      "SELECT key, value, row_number() OVER so_far AS number, sum(length(value)) OVER so_far AS "
      "bytes"
      " FROM {0} WHERE {1} = ${3}::text AND key >= ${4}::bytea AND key < ${5}::bytea"
      " WINDOW so_far AS (ORDER BY key {2} ROWS UNBOUNDED PRECEDING)"
      " ORDER BY key {2} LIMIT ${6}::int8"
      ") page WHERE bytes - length(value) < ${7}::int8",
      table.name, table.scope_column, backward ? "DESC" : "ASC", first, first + 1, first + 2,
      first + 3, first + 4);
}

std::string put_sql(const storage::SqlTable& table, std::size_t first) {
  return fmt::format(
      "put_{0} AS (INSERT INTO {0} ({1}, key, value)"
      " SELECT unnest(${2}::text[]), unnest(${3}::bytea[]), unnest(${4}::bytea[]){5})",
      table.name, table.scope_column, first, first + 1, first + 2,
      table.write_once ? ""
                       : fmt::format(" ON CONFLICT ({}, key) DO UPDATE SET value = excluded.value",
                                     table.scope_column));
}

std::string erase_sql(const storage::SqlTable& table, std::size_t first) {
  return fmt::format(
      "erase_{0} AS (DELETE FROM {0} WHERE ctid = ANY (ARRAY("
      "SELECT (SELECT ctid FROM {0} t WHERE t.{1} = k.scope AND t.key = k.key)"
      " FROM (SELECT unnest(${2}::text[]), unnest(${3}::bytea[])) k(scope, key))))",
      table.name, table.scope_column, first, first + 1);
}

std::string write_sql(Spaces puts, Spaces erasures) {
  std::vector<std::string> parts;
  std::size_t argument = 1;
  for (std::size_t space = 0; space < space_count; ++space) {
    if (puts[space])
      parts.push_back(put_sql(sql_tables[space], std::exchange(argument, argument + 3)));
    if (erasures[space]) {
      parts.push_back(erase_sql(sql_tables[space], std::exchange(argument, argument + 2)));
    }
  }
  return fmt::format("WITH {} SELECT", fmt::join(parts, ", "));
}

}  // namespace

Call command(const char* sql) {
  return {.name = sql, .sql = [sql] { return sql; }};
}

Call lock_call(std::span<const std::string> locks) {
  return {.name = "lock",
          .sql =
              [] {
                return "SELECT FROM heads WHERE table_id = ANY ($1::text[]) ORDER BY table_id FOR "
                       "UPDATE";
              },
          .arguments = {array_of(Type::Text, locks, std::identity())}};
}

// The statement gives rows of (slot, key, value), in no promised order. Slot 0's value is the clock
// in microseconds, slot N's is that of the Nth key, and slot -N is the Nth row of the scan.
Call read_call(const storage::Read& read) {
  using storage::RowKey;
  Spaces spaces;
  for (const RowKey& row : read.keys) spaces.set(index_of(row.space));

  Call call{.name = fmt::format("read_{}", spaces.to_ulong())};
  if (spaces.any()) {
    call.arguments = {
        array_of(Type::Integer, read.keys,
                 [](const RowKey& row) { return packed(static_cast<std::int32_t>(row.space)); }),
        array_of(Type::Text, read.keys, std::mem_fn(&RowKey::scope)),
        array_of(Type::Bytea, read.keys, std::mem_fn(&RowKey::key))};
  }
  const std::size_t first_of_scan = call.arguments.size() + 1;
  if (const auto& scan = read.scan) {
    call.name += fmt::format("_{}_{}", index_of(scan->space), scan->backward);
    call.arguments.insert(call.arguments.end(), {scan->scope, scan->range.from, scan->range.to,
                                                 packed<std::uint64_t>(scan->max_rows),
                                                 packed<std::uint64_t>(scan->max_bytes)});
  }
  call.sql = [&read, spaces, first_of_scan] {
    return "SELECT 0::int8, NULL::bytea,"
           " int8send((date_part('epoch', clock_timestamp()) * 1e6)::int8)" +
           (spaces.any() ? keys_sql(spaces) : "") +
           (read.scan ? scan_sql(read.scan->space, read.scan->backward, first_of_scan) : "");
  };
  return call;
}

storage::Snapshot snapshot_of(const storage::Read& read, const Result& result) {
  storage::Snapshot snapshot;
  snapshot.values.resize(read.keys.size());
  snapshot.rows.resize(result.row_count() - read.keys.size() - 1);
  std::size_t scanned_bytes = 0;
  for (int row = 0; row < result.row_count(); ++row) {
    const auto slot = Unpacker(result.field(row, 0).value()).take<std::int64_t>();
    const std::optional<std::string_view> value = result.field(row, 2);
    if (!value) continue;
    if (slot == 0) {
      snapshot.clock = instant_at(Unpacker(*value).take<std::int64_t>());
    } else if (slot > 0) {
      snapshot.values.at(slot - 1).emplace(*value);
    } else {
      scanned_bytes += value->size();
      snapshot.rows.at(-slot - 1) = {Bytes(result.field(row, 1).value()), Bytes(*value)};
    }
  }
  snapshot.cut_short = read.scan && (snapshot.rows.size() == read.scan->max_rows ||
                                     scanned_bytes >= read.scan->max_bytes);
  return snapshot;
}

Call write_call(const storage::Batch& batch) {
  using Mutations = std::vector<const storage::Mutation*>;
  std::array<Mutations, space_count> puts;
  std::array<Mutations, space_count> erasures;
  for (const storage::Mutation& mutation : batch) {
    (mutation.value ? puts : erasures)[index_of(mutation.row.space)].push_back(&mutation);
  }

  Call call;
  const auto add = [&](Type type, const Mutations& mutations, const auto& element) {
    call.arguments.push_back(array_of(type, mutations, element));
  };
  const auto add_keys = [&](const Mutations& mutations) {
    add(Type::Text, mutations,
        [](const auto* each) -> std::string_view { return each->row.scope; });
    add(Type::Bytea, mutations, [](const auto* each) -> std::string_view { return each->row.key; });
  };
  Spaces put_spaces;
  Spaces erased_spaces;
  for (std::size_t space = 0; space < space_count; ++space) {
    if (!puts[space].empty()) {
      put_spaces.set(space);
      add_keys(puts[space]);
      add(Type::Bytea, puts[space],
          [](const auto* each) -> std::string_view { return *each->value; });
    }
    if (!erasures[space].empty()) {
      erased_spaces.set(space);
      add_keys(erasures[space]);
    }
  }
  call.name = fmt::format("write_{}_{}", put_spaces.to_ulong(), erased_spaces.to_ulong());
  call.sql = [=] { return write_sql(put_spaces, erased_spaces); };
  return call;
}

}  // namespace freshet::postgres

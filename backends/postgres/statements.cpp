#include "postgres/statements.hpp"

#include <array>
#include <bitset>
#include <charconv>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/packing.hpp"
#include "postgres/bytea.hpp"

namespace freshet::postgres {
namespace {

using storage::Mutation;
using storage::RowKey;
using storage::space_count;
using storage::sql_tables;
using Spaces = std::bitset<space_count>;

constexpr std::size_t largest_value_bytes = std::size_t{1} << 30;

// A column of the array that is argument number `argument`. Arrays are unnested in select lists,
// because in a FROM clause each would first be copied to a table.
std::string each_of(std::size_t argument) { return fmt::format("unnest(${}::bytea[])", argument); }

// Scopes arrive as bytes, like everything else, but their column is text.
std::string as_scope(std::string_view bytes) {
  return fmt::format("convert_from({}, pg_client_encoding())", bytes);
}

// Each row is found by a subquery of its own. Given a join, the planner would scan a table that was
// empty when the statement was prepared, and go on doing so as it grew.
std::string keys_sql(Spaces spaces) {
  std::string cases;
  for (std::size_t space = 0; space < space_count; ++space) {
    if (!spaces[space]) continue;
    cases +=
        fmt::format(" WHEN {} THEN (SELECT value FROM {} t WHERE t.{} = k.scope AND t.key = k.key)",
                    space, sql_tables[space].name, sql_tables[space].scope_column);
  }
  return fmt::format(
      " UNION ALL SELECT slot, NULL, substring(CASE space{} END FOR $4::int4)"
      " FROM (SELECT generate_subscripts($1::int4[], 1), unnest($1::int4[]), {}, {})"
      " k(slot, space, scope, key)",
      cases, as_scope(each_of(2)), each_of(3));
}

// Here and below, `first` is the number of the first argument that this part of the SQL takes.
std::string scan_sql(const storage::Scan& scan, std::size_t first) {
  const storage::SqlTable& table = sql_tables[index_of(scan.space)];
  return fmt::format(
      " UNION ALL SELECT -number, key, {8} FROM ("
      "SELECT key, value, row_number() OVER so_far AS number,"
      " sum(length(value)) OVER so_far AS bytes"
      " FROM {0} WHERE {1} = {3} AND key >= ${4}::bytea AND key < ${5}::bytea"
      " WINDOW so_far AS (ORDER BY key {2} ROWS UNBOUNDED PRECEDING)"
      " ORDER BY key {2} LIMIT ${6}::int8"
      ") page WHERE bytes - length(value) < ${7}::int8",
      table.name, table.scope_column, scan.backward ? "DESC" : "ASC",
      as_scope(fmt::format("${}::bytea", first)), first + 1, first + 2, first + 3, first + 4,
      scan.keys_only ? "int4send(length(value))" : "value");
}

// Gives rows of (slot, key, value). Slot 0's value is the clock in microseconds, slot N's is that
// of the Nth key, and slot -N is the Nth row of the scan.
std::string read_sql(Spaces key_spaces, const std::optional<storage::Scan>& scan) {
  std::string sql =
      "SELECT 0::int8, NULL::bytea, int8send((date_part('epoch', clock_timestamp()) * 1e6)::int8)";
  if (key_spaces.any()) sql += keys_sql(key_spaces);
  if (scan) sql += scan_sql(*scan, key_spaces.any() ? 5 : 1);
  return sql;
}

std::string put_sql(const storage::SqlTable& table, Overwrite overwrite, std::size_t first) {
  return fmt::format(
      "put_{0} AS (INSERT INTO {0} ({1}, key, value) SELECT {2}, {3}, {4}{5})", table.name,
      table.scope_column, as_scope(each_of(first)), each_of(first + 1), each_of(first + 2),
      table.write_once && overwrite == Overwrite::Usual
          ? ""
          : fmt::format(" ON CONFLICT ({}, key) DO UPDATE SET value = excluded.value",
                        table.scope_column));
}

// `= ANY` is not a join that can be merged or hashed. So the only plan without a sequential scan is
// to look each key up, however empty the table was when the statement was prepared.
std::string erase_sql(const storage::SqlTable& table, std::size_t first) {
  return fmt::format(
      "erase_{0} AS (DELETE FROM {0} t USING (SELECT {2}, {3}) k(scope, key)"
      " WHERE t.{1} = ANY (ARRAY[k.scope]) AND t.key = k.key)",
      table.name, table.scope_column, as_scope(each_of(first)), each_of(first + 1));
}

std::string write_sql(Spaces puts, Spaces erasures, Overwrite overwrite) {
  std::vector<std::string> parts;
  std::size_t argument = 1;
  for (std::size_t space = 0; space < space_count; ++space) {
    if (puts[space]) {
      parts.push_back(put_sql(sql_tables[space], overwrite, std::exchange(argument, argument + 3)));
    }
    if (erasures[space]) {
      parts.push_back(erase_sql(sql_tables[space], std::exchange(argument, argument + 2)));
    }
  }
  return fmt::format("WITH {} SELECT", fmt::join(parts, ", "));
}

}  // namespace

Call lock_call(std::span<const std::string> locks) {
  Call call("lock_heads", [] {
    return fmt::format(
        "SELECT FROM heads WHERE table_id = ANY (ARRAY(SELECT {})) ORDER BY table_id FOR UPDATE",
        as_scope(each_of(1)));
  });
  call.add_bytes_array(locks, std::identity());
  return call;
}

Call read_call(const storage::Read& read) {
  Spaces spaces;
  for (const RowKey& row : read.keys) spaces.set(index_of(row.space));
  const std::optional<storage::Scan>& scan = read.scan;
  std::string name = fmt::format("read_{}", spaces.to_ulong());
  if (scan)
    name += fmt::format("_{}_{:d}{:d}", index_of(scan->space), scan->backward, scan->keys_only);

  Call call(std::move(name), [spaces, &scan] { return read_sql(spaces, scan); });
  if (spaces.any()) {
    call.add_number_array(read.keys, [](const RowKey& row) { return index_of(row.space); });
    call.add_bytes_array(read.keys, std::mem_fn(&RowKey::scope));
    call.add_bytes_array(read.keys, std::mem_fn(&RowKey::key));
    call.add_number(
        std::min(read.max_value_bytes.value_or(largest_value_bytes), largest_value_bytes));
  }
  if (scan) {
    call.add_bytes(scan->scope);
    call.add_bytes(scan->range.from);
    call.add_bytes(scan->range.to);
    call.add_number(scan->max_rows);
    call.add_number(scan->max_bytes);
  }
  return call;
}

void add_to_snapshot(storage::Snapshot& snapshot, Fields row) {
  if (!row[2]) return;
  Bytes value = from_bytea(*row[2]);
  const std::string_view slot_text = row[0].value();
  std::int64_t slot = 0;
  std::from_chars(slot_text.data(), slot_text.data() + slot_text.size(), slot);

  if (slot == 0) {
    snapshot.clock = instant_at(Unpacker(value).take<std::int64_t>());
  } else if (slot > 0) {
    snapshot.values.at(slot - 1) = std::move(value);
  } else {
    if (std::ssize(snapshot.rows) < -slot) snapshot.rows.resize(-slot);
    snapshot.rows[-slot - 1] = {from_bytea(row[1].value()), std::move(value)};
  }
}

void finish_scan(storage::Snapshot& snapshot, const storage::Scan& scan) {
  std::size_t bytes = 0;
  for (storage::Row& row : snapshot.rows) {
    // A scan of keys brings each value's length in the value's place.
    bytes += scan.keys_only ? Unpacker(std::exchange(row.value, {})).take<std::uint32_t>()
                            : row.value.size();
  }
  snapshot.cut_short = snapshot.rows.size() == scan.max_rows || bytes >= scan.max_bytes;
}

Call write_call(std::span<const Mutation> mutations, Overwrite overwrite) {
  using Group = std::vector<const Mutation*>;
  std::array<Group, space_count> puts;
  std::array<Group, space_count> erasures;
  Spaces put_spaces;
  Spaces erased_spaces;
  for (const Mutation& mutation : mutations) {
    const std::size_t space = index_of(mutation.row.space);
    (mutation.value ? puts : erasures)[space].push_back(&mutation);
    (mutation.value ? put_spaces : erased_spaces).set(space);
  }

  Call call(fmt::format("write_{}_{}_{}", put_spaces.to_ulong(), erased_spaces.to_ulong(),
                        static_cast<int>(overwrite)),
            [=] { return write_sql(put_spaces, erased_spaces, overwrite); });
  const auto add_keys = [&](const Group& group) {
    call.add_bytes_array(group, [](const auto* each) { return std::string_view(each->row.scope); });
    call.add_bytes_array(group, [](const auto* each) { return std::string_view(each->row.key); });
  };
  for (std::size_t space = 0; space < space_count; ++space) {
    if (put_spaces[space]) {
      add_keys(puts[space]);
      call.add_bytes_array(puts[space],
                           [](const auto* each) { return std::string_view(*each->value); });
    }
    if (erased_spaces[space]) add_keys(erasures[space]);
  }
  return call;
}

}  // namespace freshet::postgres

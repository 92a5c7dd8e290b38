#include "engine/format/damage.hpp"

#include <fmt/format.h>

#include "engine/format/catalog_rows.hpp"
#include "engine/format/layout.hpp"

namespace freshet::engine {
namespace {

std::string describe_owner(const RawReader& source, const storage::RowKey& row) {
  if (const std::optional<TableId> id = layout::owner_of(row)) return describe_table(source, *id);
  if (row.space == storage::Space::Names || row.space == storage::Space::Streams) {
    return "table " + layout::arn_in(row).table.text();
  }
  return "no table";
}

}  // namespace

std::string describe_table(const RawReader& source, const TableId& id) {
  const auto table = decode_if_present<Table>(read_if_sound(source, layout::table(id)));
  return table ? fmt::format("table {} ({})", table->arn.table.text(), id.text())
               : "table " + id.text();
}

std::string describe_row(const storage::RowKey& row) {
  const storage::SqlTable& table = storage::sql_tables.at(index_of(row.space));
  return fmt::format("the row of {} with {} '{}' and key x'{}'", table.name, table.scope_column,
                     row.scope, to_hex(row.key));
}

storage::Damage damage_at(const RawReader& source, const storage::RowKey& row,
                          std::string_view problem) {
  return storage::Damage(
      fmt::format("{}: {} {}", describe_owner(source, row), describe_row(row), problem));
}

storage::Snapshot read_checked(const RawReader& source, const storage::Read& read) {
  storage::Snapshot snapshot = source.read(read);
  for (std::size_t i = 0; i < read.keys.size(); ++i) {
    std::optional<Bytes>& value = snapshot.values[i];
    if (value && !strip_checksum(read.keys[i], *value)) throw damage_at(source, read.keys[i]);
  }
  if (!read.scan || read.scan->keys_only) return snapshot;

  const storage::Scan& scan = *read.scan;
  for (storage::Row& row : snapshot.rows) {
    if (!strip_checksum(scan.space, scan.scope, row.key, row.value)) {
      throw damage_at(source, {scan.space, scan.scope, row.key});
    }
  }
  return snapshot;
}

std::optional<Bytes> read_if_sound(const RawReader& source, const storage::RowKey& row) {
  std::optional<Bytes> value = std::move(source.read({.keys = {row}}).values[0]);
  if (value && !strip_checksum(row, *value)) value.reset();
  return value;
}

}  // namespace freshet::engine

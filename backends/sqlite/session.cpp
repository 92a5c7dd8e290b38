#include "sqlite/session.hpp"

#include <utility>

#include <fmt/format.h>

namespace freshet::sqlite {

using storage::Snapshot;

std::string Session::sql_for(Verb verb, const storage::SqlTable& table) {
  const auto& [name, scope, write_once] = table;
  if (verb == Verb::Get) {
    return fmt::format("SELECT value FROM {} WHERE {} = ? AND key = ?", name, scope);
  }
  if (verb == Verb::Put) {
    return fmt::format("INSERT INTO {} ({}, key, value) VALUES (?, ?, ?) {}", name, scope,
                       write_once ? "" : "ON CONFLICT DO UPDATE SET value = excluded.value");
  }
  if (verb == Verb::Erase) {
    return fmt::format("DELETE FROM {} WHERE {} = ? AND key = ?", name, scope);
  }
  return fmt::format(
      "SELECT key, value FROM {} WHERE {} = ? AND key >= ? AND key < ? ORDER BY key {}", name,
      scope, verb == Verb::ScanBackward ? "DESC" : "ASC");
}

Statement& Session::statement(Verb verb, storage::Space space) {
  Statement& cached = statements_[index_of(space)][static_cast<std::size_t>(verb)];
  if (!cached) cached = connection_.prepare(sql_for(verb, storage::sql_tables[index_of(space)]));
  return cached;
}

void Session::run(Statement& cached, std::string_view sql) {
  if (!cached) cached = connection_.prepare(sql);
  cached.execute();
}

std::optional<Bytes> Session::get(const storage::RowKey& row) {
  auto rows = statement(Verb::Get, row.space).query(row.scope, Blob{row.key});
  return rows.next_row() ? std::optional(Bytes(rows.column(0))) : std::nullopt;
}

void Session::scan(const storage::Scan& scan, Snapshot& into) {
  auto rows = statement(scan.backward ? Verb::ScanBackward : Verb::ScanForward, scan.space)
                  .query(scan.scope, Blob{scan.range.from}, Blob{scan.range.to});
  std::size_t bytes = 0;
  while (into.rows.size() < scan.max_rows && bytes < scan.max_bytes) {
    if (!rows.next_row()) return;
    into.rows.push_back({Bytes(rows.column(0)), Bytes(rows.column(1))});
    bytes += into.rows.back().value.size();
  }
  into.cut_short = true;
}

Snapshot Session::read(const storage::Read& read) {
  Snapshot snapshot;
  snapshot.values.reserve(read.keys.size());
  for (const storage::RowKey& row : read.keys) snapshot.values.push_back(get(row));
  if (read.scan) scan(*read.scan, snapshot);
  snapshot.clock = wall_clock_now();
  return snapshot;
}

void Session::begin_reading() { run(begin_, "BEGIN"); }

void Session::begin_writing() { run(begin_immediate_, "BEGIN IMMEDIATE"); }

bool Session::others_have_committed() {
  if (!data_version_) data_version_ = connection_.prepare("PRAGMA data_version");
  auto rows = data_version_.query();
  rows.next_row();
  return std::exchange(last_data_version_, rows.column(0)) != rows.column(0);
}

void Session::end() noexcept {
  try {
    if (connection_.in_transaction()) run(rollback_, "ROLLBACK");
  } catch (const storage::Error&) {  // NOLINT(bugprone-empty-catch): the next BEGIN reports it.
  }
}

void Session::commit(const storage::Batch& batch) {
  for (const auto& [row, value] : batch) {
    if (value) {
      statement(Verb::Put, row.space).execute(row.scope, Blob{row.key}, Blob{*value});
    } else {
      statement(Verb::Erase, row.space).execute(row.scope, Blob{row.key});
    }
  }
  try {
    run(commit_, "COMMIT");
  } catch (const storage::Error& error) {
    // If only the sync failed, the log holds the commit, and recovery after a crash would find it.
    throw storage::OutcomeUnknown(error.what());
  }
}

}  // namespace freshet::sqlite

#include "sqlite/session.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "storage/errors.hpp"

namespace freshet::sqlite {
namespace {

storage::Damage damaged_page(storage::Space space, std::string_view scope,
                             const storage::Damage& cause) {
  const storage::SqlTable& table = storage::sql_tables.at(index_of(space));
  return storage::Damage(fmt::format("a page of {} with {} '{}' cannot be read: {}", table.name,
                                     table.scope_column, scope, cause.what()));
}

}  // namespace

using storage::Snapshot;

Session::Session(const std::string& path, Access access) : connection_(path, access) {}

std::string Session::sql_for(Verb verb, const storage::SqlTable& table) {
  const auto& [name, scope, write_once] = table;
  if (verb == Verb::Get) {
    return fmt::format("SELECT value FROM {} WHERE {} = ? AND key = ?", name, scope);
  }
  if (verb == Verb::Put) {
    return fmt::format("INSERT INTO {} ({}, key, value) VALUES (?, ?, ?) {}", name, scope,
                       write_once ? "" : "ON CONFLICT DO UPDATE SET value = excluded.value");
  }
  if (verb == Verb::Replace) {
    return fmt::format("UPDATE {} SET value = ?3 WHERE {} = ?1 AND key = ?2", name, scope);
  }
  if (verb == Verb::Erase) {
    return fmt::format("DELETE FROM {} WHERE {} = ? AND key = ?", name, scope);
  }
  const bool keys_only = verb == Verb::ScanKeys || verb == Verb::ScanKeysBackward;
  const bool backward = verb == Verb::ScanBackward || verb == Verb::ScanKeysBackward;
  return fmt::format("SELECT key, {} FROM {} WHERE {} = ? AND key >= ? AND key < ? ORDER BY key {}",
                     keys_only ? "length(value)" : "value", name, scope, backward ? "DESC" : "ASC");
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

std::optional<Bytes> Session::get(const storage::RowKey& row, std::size_t max_bytes) try {
  auto rows = statement(Verb::Get, row.space).query(row.scope, Blob{row.key});
  return rows.next_row() ? std::optional(Bytes(rows.column(0).substr(0, max_bytes))) : std::nullopt;
} catch (const storage::Damage& cause) {
  throw damaged_page(row.space, row.scope, cause);
}

void Session::scan(const storage::Scan& scan, Snapshot& into) try {
  const Verb forward = scan.keys_only ? Verb::ScanKeys : Verb::Scan;
  const Verb backward = scan.keys_only ? Verb::ScanKeysBackward : Verb::ScanBackward;
  auto rows = statement(scan.backward ? backward : forward, scan.space)
                  .query(scan.scope, Blob{scan.range.from}, Blob{scan.range.to});
  std::size_t bytes = 0;
  while (into.rows.size() < scan.max_rows && bytes < scan.max_bytes) {
    if (!rows.next_row()) return;
    into.rows.push_back({Bytes(rows.column(0)), Bytes(scan.keys_only ? "" : rows.column(1))});
    bytes += scan.keys_only ? rows.count(1) : into.rows.back().value.size();
  }
  into.cut_short = true;
} catch (const storage::Damage& cause) {
  throw damaged_page(scan.space, scan.scope, cause);
}

Snapshot Session::read(const storage::Read& read) {
  Snapshot snapshot;
  snapshot.values.reserve(read.keys.size());
  for (const storage::RowKey& row : read.keys) {
    snapshot.values.push_back(get(row, read.max_value_bytes.value_or(Bytes::npos)));
  }
  if (read.scan) scan(*read.scan, snapshot);
  snapshot.clock = wall_clock_now();
  return snapshot;
}

std::vector<std::string> Session::scopes(storage::Space space) {
  const storage::SqlTable& table = storage::sql_tables.at(index_of(space));
  return connection_.first_column(
      fmt::format("SELECT DISTINCT {} FROM {}", table.scope_column, table.name));
}

std::vector<std::string> Session::file_faults() {
  std::vector<std::string> faults;
  try {
    Statement check = connection_.prepare("PRAGMA integrity_check");
    for (auto rows = check.query(); rows.next_row();) faults.emplace_back(rows.column(0));
  } catch (const storage::Damage& damage) {
    faults.emplace_back(damage.what());
  }
  for (std::string& fault : faults) std::ranges::replace(fault, '\n', ' ');
  std::erase(faults, "ok");
  return faults;
}

void Session::replace(const storage::Batch& rows) {
  for (const auto& [row, value] : rows) {
    statement(Verb::Replace, row.space).execute(row.scope, Blob{row.key}, Blob{value.value()});
  }
}

void Session::begin(Statement& cached, std::string_view sql) {
  // Preparing it now means that a rollback needs no memory.
  if (!rollback_) rollback_ = connection_.prepare("ROLLBACK");
  end();
  run(cached, sql);
}

void Session::begin_reading() { begin(begin_, "BEGIN"); }

void Session::begin_writing() { begin(begin_immediate_, "BEGIN IMMEDIATE"); }

bool Session::others_have_committed() {
  if (!data_version_) data_version_ = connection_.prepare("PRAGMA data_version");
  auto rows = data_version_.query();
  rows.next_row();
  return std::exchange(last_data_version_, rows.column(0)) != rows.column(0);
}

void Session::end() noexcept {
  try {
    if (connection_.in_transaction()) rollback_.execute();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next begin() tries again.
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

#include "sqlite/connection.hpp"

#include <sqlite3.h>

#include "sqlite/page_cache.hpp"
#include "storage/errors.hpp"

namespace freshet::sqlite {
namespace {

// Only another program, such as the sqlite3 shell, can keep us waiting.
constexpr int busy_timeout_ms = 5000;

void check(int result, sqlite3* database) {
  if (result == SQLITE_CORRUPT) throw storage::Damage(sqlite3_errmsg(database));
  if (result != SQLITE_OK) throw storage::Error(sqlite3_errmsg(database));
}

// SQLite binds a null pointer as NULL, whatever the length.
const char* data_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

// `which` is the file control that finds the file. Returns whether it was synced.
bool sync_file(sqlite3* database, int which) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database, "main", which, static_cast<void*>(&file));
  return file != nullptr && file->pMethods != nullptr &&
         file->pMethods->xSync(file, SQLITE_SYNC_FULL) == SQLITE_OK;
}

// SQLite takes these settings only before its first use, so they are made before main() runs.
[[maybe_unused]] const bool configured = [] {
  // Counting allocations takes a process-wide mutex for each one.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  wrap_page_cache();
  return true;
}();

}  // namespace

Statement::Run::~Run() { sqlite3_reset(statement_); }

bool Statement::Run::next_row() {
  const int result = sqlite3_step(statement_);
  if (result == SQLITE_ROW) return true;
  if (result != SQLITE_DONE) check(result, sqlite3_db_handle(statement_));
  return false;
}

std::string_view Statement::Run::column(int index) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, index));
  // Null means an empty value, unless SQLite had no memory for it.
  if (bytes == nullptr && sqlite3_errcode(sqlite3_db_handle(statement_)) == SQLITE_NOMEM) {
    throw std::bad_alloc();
  }
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, index))};
}

std::size_t Statement::Run::count(int index) const {
  return static_cast<std::size_t>(sqlite3_column_int64(statement_, index));
}

void Statement::Run::bind(int position, std::string_view text) {
  check(sqlite3_bind_text64(statement_, position, data_of(text), text.size(), SQLITE_STATIC,
                            SQLITE_UTF8),
        sqlite3_db_handle(statement_));
}

void Statement::Run::bind(int position, Blob blob) {
  check(sqlite3_bind_blob64(statement_, position, data_of(blob.bytes), blob.bytes.size(),
                            SQLITE_STATIC),
        sqlite3_db_handle(statement_));
}

Statement::Statement(sqlite3* database, std::string_view sql) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v3(database, sql.data(), static_cast<int>(sql.size()),
                           SQLITE_PREPARE_PERSISTENT, &prepared, nullptr),
        database);
  handle_.reset(prepared);
}

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Connection::Connection(const std::string& path, Access access) {
  const int mode = access == Access::ReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &opened, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(result, opened);
  sqlite3_busy_timeout(opened, busy_timeout_ms);
}

void Connection::execute(const std::string& script) {
  check(sqlite3_exec(handle(), script.c_str(), nullptr, nullptr, nullptr), handle());
}

std::vector<std::string> Connection::first_column(const std::string& query) {
  Statement statement = prepare(query);
  std::vector<std::string> values;
  for (auto rows = statement.query(); rows.next_row();) values.emplace_back(rows.column(0));
  return values;
}

bool Connection::has_table(std::string_view name) {
  Statement statement = prepare("SELECT 1 FROM sqlite_schema WHERE name = ?");
  return statement.query(name).next_row();
}

std::string Connection::quote(std::string_view text) {
  Statement statement = prepare("SELECT quote(?)");
  auto rows = statement.query(text);
  rows.next_row();
  return std::string(rows.column(0));
}

bool Connection::in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }

void Connection::sync_log() const {
  if (!sync_file(handle(), SQLITE_FCNTL_JOURNAL_POINTER)) {
    throw storage::OutcomeUnknown("cannot sync the write-ahead log");
  }
}

bool Connection::sync_database() const { return sync_file(handle(), SQLITE_FCNTL_FILE_POINTER); }

void Connection::Close::operator()(sqlite3* database) const { sqlite3_close_v2(database); }

}  // namespace freshet::sqlite

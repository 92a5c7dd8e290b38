#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "sqlite/connection.hpp"
#include "storage/store.hpp"
#include "storage/view.hpp"

namespace freshet::sqlite {

// A connection with the store's statements, each prepared when it is first needed.
// For one thread at a time. Failures throw storage::Error.
class Session final : public storage::MutableView {
 public:
  explicit Session(const std::string& path, Access access = Access::ReadWrite);

  Connection& connection() { return connection_; }

  // Begins a transaction whose reads all see the database as its first read does.
  void begin_reading();
  // Begins a transaction with SQLite's write lock. It waits a few seconds if another program has
  // it.
  void begin_writing();
  // Outside a transaction, each row may be read as of a different moment.
  storage::Snapshot read(const storage::Read& read) override;
  std::vector<std::string> scopes(storage::Space space) override;
  std::vector<std::string> file_faults() override;
  void replace(const storage::Batch& rows) override;
  // Applies `batch` and commits the open transaction. If this throws, call end().
  void commit(const storage::Batch& batch);
  // Whether another connection has committed since the last call. The first call returns true.
  bool others_have_committed();
  // Rolls back, if a transaction is open.
  void end() noexcept;

 private:
  enum class Verb { Get, Put, Replace, Erase, Scan, ScanBackward, ScanKeys, ScanKeysBackward };
  static constexpr std::size_t verb_count = 8;

  static std::string sql_for(Verb verb, const storage::SqlTable& table);
  Statement& statement(Verb verb, storage::Space space);
  void run(Statement& cached, std::string_view sql);
  void begin(Statement& cached, std::string_view sql);
  std::optional<Bytes> get(const storage::RowKey& row, std::size_t max_bytes);
  void scan(const storage::Scan& scan, storage::Snapshot& into);

  Connection connection_;
  Statement begin_;
  Statement begin_immediate_;
  Statement commit_;
  Statement rollback_;
  Statement data_version_;
  std::string last_data_version_;
  std::array<std::array<Statement, verb_count>, storage::space_count> statements_;
};

}  // namespace freshet::sqlite

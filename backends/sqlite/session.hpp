#pragma once

#include <array>

#include "sqlite/connection.hpp"
#include "storage/store.hpp"

namespace freshet::sqlite {

// A connection with the store's statements, each prepared when it is first needed.
class Session {
 public:
  explicit Session(const std::string& path, const char* vfs = nullptr) : connection_(path, vfs) {}

  Connection& connection() { return connection_; }

  void begin_reading();
  void begin_writing();
  storage::Snapshot read(const storage::Read&);
  void commit(const storage::Batch&);
  // Since this was last asked.
  bool others_have_committed();
  // Rolls back, if a transaction is open.
  void end() noexcept;

 private:
  enum class Verb { Get, Put, Erase, ScanForward, ScanBackward };
  static constexpr std::size_t verb_count = 5;

  static std::string sql_for(Verb, const storage::SqlTable&);
  Statement& statement(Verb, storage::Space);
  void run(Statement& cached, std::string_view sql);
  std::optional<Bytes> get(const storage::RowKey&);
  void scan(const storage::Scan&, storage::Snapshot& into);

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

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/migrations.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace freshet::sqlite {

// An argument to bind as a BLOB. A plain string is bound as TEXT.
struct Blob {
  std::string_view bytes;
};

// A prepared statement. It must not outlive its connection, and can have one Run at a time.
class Statement {
 public:
  // One execution. Its arguments are not copied, so they must outlive it.
  class Run {
   public:
    template <class... Arguments>
    explicit Run(sqlite3_stmt* statement, const Arguments&... arguments) : statement_(statement) {
      [[maybe_unused]] int position = 0;
      (bind(++position, arguments), ...);
    }
    Run(const Run&) = delete;
    ~Run();

    // Moves to the next row of the result. Returns false if there is none.
    bool next_row();
    // Counts from 0. The bytes last until the next call to next_row().
    std::string_view column(int index) const;
    std::size_t count(int index) const;

   private:
    void bind(int position, std::string_view text);
    void bind(int position, Blob blob);

    sqlite3_stmt* statement_;
  };

  Statement() = default;
  Statement(sqlite3* database, std::string_view sql);
  // False for a default-constructed statement.
  explicit operator bool() const { return handle_ != nullptr; }

  // Binds `arguments` to the placeholders, in order. Nothing runs until next_row() is called.
  template <class... Arguments>
  Run query(const Arguments&... arguments) {
    return Run(handle_.get(), arguments...);
  }

  // Runs a statement that returns no rows.
  template <class... Arguments>
  void execute(const Arguments&... arguments) {
    query(arguments...).next_row();
  }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };
  std::unique_ptr<sqlite3_stmt, Finalize> handle_;
};

enum class Access { ReadOnly, ReadWrite };

// A connection to SQLite, for one thread at a time. Every failure throws storage::Error.
class Connection final : public storage::MigrationTarget {
 public:
  // The file must exist. A connection that only reads never checkpoints, not even as it closes.
  explicit Connection(const std::string& path, Access access = Access::ReadWrite);

  Statement prepare(std::string_view sql) { return {handle_.get(), sql}; }
  void execute(const std::string& script) override;
  std::vector<std::string> first_column(const std::string& query) override;
  bool has_table(std::string_view name) override;
  std::string quote(std::string_view text) override;
  bool in_transaction() const;
  // Makes the commits so far survive a power cut, whatever PRAGMA synchronous says.
  // Throws OutcomeUnknown if it cannot.
  void sync_log() const;
  // Returns whether the file has reached the disk.
  bool sync_database() const;

  sqlite3* handle() const { return handle_.get(); }

 private:
  struct Close {
    void operator()(sqlite3* database) const;
  };
  std::unique_ptr<sqlite3, Close> handle_;
};

}  // namespace freshet::sqlite

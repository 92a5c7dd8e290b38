#include "sqlite/store.hpp"

#include <fmt/core.h>

#include "sqlite/database_file.hpp"
#include "sqlite/fair_mutex.hpp"
#include "sqlite/gathering_vfs.hpp"
#include "sqlite/readers.hpp"
#include "sqlite/row_cache.hpp"

namespace freshet::sqlite {
namespace {

using std::chrono::steady_clock;
using storage::Read;
using storage::Snapshot;

// One connection for everything, which is all that a database in memory allows. A read that misses
// the cache waits for the transaction in progress, which is brief, since nothing is synced.
class SerialStore : public storage::Store {
 public:
  SerialStore(const std::string& path, const char* vfs, const std::string& pragmas,
              std::span<const EmbeddedFile> migrations)
      : writer_(path, vfs) {
    Connection& connection = writer_.connection();
    // Debian's build would otherwise overwrite every freed page with zeros.
    connection.execute("PRAGMA secure_delete = OFF;" + pragmas);
    connection.execute("BEGIN IMMEDIATE");
    if (connection.first_column("PRAGMA application_id").at(0) == "0") {
      connection.execute(fmt::format("PRAGMA application_id = {}", application_id));
    }
    storage::migrate(connection, "sqlite", migrations);
    connection.execute("COMMIT");
  }

  storage::Traits traits() const override {
    return {.name = "sqlite", .writers = 1, .local = true};
  }

  // SQLite has one writer, so every transaction holds every lock.
  storage::Begun begin(std::span<const std::string>, const Read& read) override {
    auto transaction = std::make_unique<Transaction>(*this);
    notice_other_programs();
    Snapshot snapshot = transaction->read(read);
    return {std::move(transaction), std::move(snapshot)};
  }

  Snapshot read(const Read& read) override {
    return cache_.read(read, [&] {
      const std::lock_guard lock(mutex_);
      return writer_.read(read);
    });
  }

 protected:
  // These two are called with the mutex held.
  virtual void notice_other_programs() {}
  virtual void commit(const storage::Batch& batch, storage::Sync) { writer_.commit(batch); }

  FairMutex mutex_;
  Session writer_;
  RowCache cache_{std::size_t{16} << 20};

 private:
  class Transaction final : public storage::Transaction {
   public:
    explicit Transaction(SerialStore& store) : store_(store), lock_(store.mutex_) {
      store_.writer_.begin_writing();
    }
    ~Transaction() override {
      if (lock_) store_.writer_.end();
    }

    // The cache would save nothing: writing a row takes the same walk down its tree.
    Snapshot read(const Read& read) override { return store_.writer_.read(read); }

    void commit(const storage::Batch& batch, storage::Sync sync) override {
      store_.cache_.commit(batch, [&] { store_.commit(batch, sync); });
      lock_.unlock();
    }

   private:
    SerialStore& store_;
    std::unique_lock<FairMutex> lock_;
  };
};

// A longer log would spare checkpoints some pages, but SQLite searches it in runs of 4,096 frames,
// so every read would slow down.
std::string writer_pragmas(storage::Sync sync) {
  return fmt::format(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = {}; PRAGMA cache_size = -32768;"
      "PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 67108864;",
      sync == storage::Sync::Full ? "FULL" : "NORMAL");
}

class FileStore final : private DatabaseFile, public SerialStore {
 public:
  FileStore(const std::string& file, storage::Sync sync, std::span<const EmbeddedFile> migrations)
      : DatabaseFile(file, migrations),
        SerialStore(path(), sync == storage::Sync::Full ? gathering_vfs() : nullptr,
                    writer_pragmas(sync), migrations),
        sync_(sync) {}

  Snapshot read(const Read& read) override {
    if (const auto now = steady_clock::now(); now >= next_poll_.load()) {
      next_poll_ = now + std::chrono::milliseconds(1);
      // Another program's checkpoint would wait for them, and hold up our writes.
      readers_.end_idle_transactions();
      // A writer that is busy has asked for itself.
      if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) notice_other_programs();
    }
    return cache_.read(read, [&] { return readers_.read(read); });
  }

 private:
  // Other programs should only read the file, but no cache may hide what one has written. Asking
  // takes file locks, so it is not done for every read.
  void notice_other_programs() override {
    if (!writer_.others_have_committed()) return;
    const Readers::CommitNotice notice(readers_, false);
    cache_.clear();
  }

  void commit(const storage::Batch& batch, storage::Sync sync) override {
    // PRAGMA synchronous cannot change within a transaction, so this sync follows the commit.
    const bool syncs_after = sync_ == storage::Sync::Normal && sync == storage::Sync::Full;
    const Readers::CommitNotice notice(readers_, syncs_after);
    writer_.commit(batch);
    if (syncs_after) writer_.connection().sync_log();
  }

  storage::Sync sync_;
  Readers readers_{path()};
  std::atomic<steady_clock::time_point> next_poll_;
};

}  // namespace

std::unique_ptr<storage::Store> open_store(const std::string& path, storage::Sync sync,
                                           std::span<const EmbeddedFile> migrations) {
  try {
    if (path == in_memory) return std::make_unique<SerialStore>(path, nullptr, "", migrations);
    return std::make_unique<FileStore>(path, sync, migrations);
  } catch (const std::exception& error) {
    throw storage::Error(fmt::format("cannot open {}: {}", path, error.what()));
  }
}

}  // namespace freshet::sqlite

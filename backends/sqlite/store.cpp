#include "sqlite/store.hpp"

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "sqlite/checkpointer.hpp"
#include "sqlite/database_file.hpp"
#include "sqlite/headroom.hpp"
#include "sqlite/readers.hpp"
#include "sqlite/row_cache.hpp"
#include "sqlite/writer.hpp"

namespace freshet::sqlite {
namespace {

using std::chrono::steady_clock;
using storage::Batch;
using storage::Read;
using storage::Snapshot;
using storage::Sync;

constexpr storage::Traits sqlite_traits{.name = "sqlite", .writers = 1, .local = true};
constexpr std::size_t row_cache_bytes = std::size_t{16} << 20;

// SQLite has one writer, so a turn with it stands for every lock that Store::begin may name.
class Transaction final : public storage::Transaction {
 public:
  // How the store commits the session's transaction.
  using Commit = std::function<void(Session& session, const Batch& batch, Sync sync)>;

  Transaction(Writer& writer, Commit commit)
      : turn_(writer.wait_for_turn()), commit_(std::move(commit)) {
    session().begin_writing();
  }
  ~Transaction() override {
    if (turn_) (*turn_)->end();
  }

  Session& session() {
    if (!turn_) throw storage::Error("the transaction has ended");
    return **turn_;
  }

  // The row cache would save nothing here: writing a row takes the same walk down its B-tree.
  Snapshot read(const Read& read) override { return session().read(read); }

  void commit(const Batch& batch, Sync sync) override {
    commit_(session(), batch, sync);
    turn_.reset();
  }

 private:
  std::optional<Writer::Turn> turn_;
  Commit commit_;
};

// A database in memory allows only one connection. So a read that misses the cache waits for the
// transaction in progress, which is brief, since nothing is synced.
class MemoryStore final : public storage::Store {
 public:
  explicit MemoryStore(const storage::Migrations& migrations)
      : writer_(std::string(in_memory), "", migrations) {}

  storage::Traits traits() const override { return sqlite_traits; }

  storage::Begun begin(std::span<const std::string> /*locks*/, const Read& read) override {
    auto transaction =
        std::make_unique<Transaction>(writer_, [this](Session& session, const Batch& batch, Sync) {
          headroom_.note_commit(batch);
          cache_.commit(batch, [&] { session.commit(batch); });
        });
    const bool has_room = headroom_.has_room(transaction->session().connection());
    Snapshot snapshot = transaction->read(read);
    return {std::move(transaction), std::move(snapshot), has_room};
  }

  Snapshot read(const Read& read) override {
    return cache_.read(read, [&] { return writer_.wait_for_turn()->read(read); });
  }

 private:
  Writer writer_;
  // Only a thread that has a turn with the writer uses this.
  Headroom headroom_;
  RowCache cache_{row_cache_bytes};
};

// Without fullfsync, a sync on macOS does not reach the disk. Elsewhere it changes nothing.
std::string file_pragmas(Sync sync) {
  return fmt::format(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = {}; PRAGMA cache_size = -32768;"
      "PRAGMA journal_size_limit = 67108864; PRAGMA fullfsync = ON;",
      sync == Sync::Full ? "FULL" : "NORMAL");
}

// A database in a file, whose write-ahead log lets reads go on beside the writer.
class FileStore final : public storage::Store {
 public:
  FileStore(const std::string& path, Sync sync, const storage::Migrations& migrations)
      : sync_(sync),
        file_(path, migrations.files),
        writer_(file_.path(), file_pragmas(sync), migrations) {}

  storage::Traits traits() const override { return sqlite_traits; }

  storage::Begun begin(std::span<const std::string> /*locks*/, const Read& read) override {
    auto transaction = std::make_unique<Transaction>(
        writer_,
        [this](Session& session, const Batch& batch, Sync sync) { commit(session, batch, sync); });
    drop_stale_caches(transaction->session());
    Snapshot snapshot = transaction->read(read);
    return {std::move(transaction), std::move(snapshot)};
  }

  Snapshot read(const Read& read) override {
    allow_for_other_programs();
    return cache_.read(read, [&] { return readers_.read(read); });
  }

 private:
  void commit(Session& session, const Batch& batch, Sync sync) {
    // PRAGMA synchronous cannot change within a transaction. So a commit that needs more than the
    // store's setting is synced afterwards, and reads are held back until then.
    const bool syncs_after = sync_ == Sync::Normal && sync == Sync::Full;
    cache_.commit(batch, [&] {
      const Readers::CommitNotice notice(readers_, syncs_after);
      session.commit(batch);
      if (syncs_after) session.connection().sync_log();
    });
  }

  // This takes file locks, which cost more than a read, so it acts at most once a millisecond.
  void allow_for_other_programs() {
    const steady_clock::time_point now = steady_clock::now();
    if (now < next_check_.load()) return;
    next_check_ = now + std::chrono::milliseconds(1);
    // Another program's checkpoint waits for open read transactions, and blocks our writes
    // meanwhile.
    readers_.end_idle_transactions();
    // If the writer is busy there is no need to wait, since every transaction begins with this
    // check.
    if (const auto turn = writer_.try_turn()) drop_stale_caches(**turn);
  }

  // Other programs should only read the file, but no cache may hide what one has written.
  void drop_stale_caches(Session& writer) {
    if (!writer.others_have_committed()) return;
    const Readers::CommitNotice notice(readers_, /*holds_reads=*/false);
    cache_.clear();
  }

  Sync sync_;
  DatabaseFile file_;
  Writer writer_;
  Checkpointer checkpointer_{file_.path(), writer_.wait_for_turn()->connection()};
  RowCache cache_{row_cache_bytes};
  Readers readers_{file_.path()};
  std::atomic<steady_clock::time_point> next_check_;
};

}  // namespace

std::unique_ptr<storage::Store> open_store(const std::string& path, storage::Sync sync,
                                           const storage::Migrations& migrations) {
  try {
    if (path == in_memory) return std::make_unique<MemoryStore>(migrations);
    return std::make_unique<FileStore>(path, sync, migrations);
  } catch (const std::exception& error) {
    throw storage::Error(fmt::format("cannot open {}: {}", path, error.what()));
  }
}

std::unique_ptr<storage::View> open_view(const std::string& path) {
  try {
    auto session = std::make_unique<Session>(resolved_path(path), Access::ReadOnly);
    identify(session->connection());
    session->begin_reading();
    storage::require_current(session->connection(), "sqlite", storage::migration_files());
    return session;
  } catch (const std::exception& error) {
    throw storage::Error(fmt::format("cannot open {}: {}", path, error.what()));
  }
}

}  // namespace freshet::sqlite

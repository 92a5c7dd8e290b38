#include "sqlite/readers.hpp"

namespace freshet::sqlite {

Readers::Reader::Reader(const std::string& path) : session(path) {
  session.connection().execute("PRAGMA query_only = ON; PRAGMA cache_size = -16384;");
}

storage::Snapshot Readers::read(const storage::Read& request) {
  auto reader = pool_.borrow([&] { return std::make_unique<Reader>(path_); });
  Session& session = reader->session;
  try {
    const std::uint64_t epoch = epoch_;
    if (reader->epoch != epoch) session.end();
    if (!session.connection().in_transaction()) {
      session.begin_reading();
      reader->epoch = epoch;
    }

    storage::Snapshot snapshot = session.read(request);
    // A transaction that overlapped a commit may have missed it, so it cannot serve the next read.
    if (epoch % 2 != 0 || epoch != epoch_) session.end();
    if (const std::uint64_t held = held_epoch_; held != 0) held_epoch_.wait(held);
    return snapshot;
  } catch (...) {
    session.end();
    throw;
  }
}

void Readers::end_idle_transactions() {
  pool_.for_each_idle([](Reader& reader) { reader.session.end(); });
}

Readers::CommitNotice::CommitNotice(Readers& readers, bool holds_reads) : readers_(readers) {
  const std::uint64_t epoch = ++readers.epoch_;
  if (holds_reads) readers.held_epoch_ = epoch;
  // An old transaction would keep the log from being checkpointed, and it would grow for ever.
  readers.end_idle_transactions();
}

Readers::CommitNotice::~CommitNotice() {
  ++readers_.epoch_;
  if (readers_.held_epoch_.exchange(0) != 0) readers_.held_epoch_.notify_all();
}

}  // namespace freshet::sqlite

#include "sqlite/gathering_vfs.hpp"

#include <array>
#include <cstring>
#include <new>
#include <utility>

#include <sqlite3.h>

namespace freshet::sqlite {
namespace {

// An open write-ahead log, with the `size` bytes at `offset` that have yet to be written to it.
// The default VFS's own file object follows this one, in the same allocation.
struct GatheringLog : sqlite3_file {
  sqlite3_file* real() { return reinterpret_cast<sqlite3_file*>(this + 1); }

  int flush() {
    if (size == 0) return SQLITE_OK;
    return real()->pMethods->xWrite(real(), buffer->data(), std::exchange(size, 0), offset);
  }

  // The default VFS can write less than 128 KB in one call. SQLite's largest page, of 64 KB, fits.
  using Buffer = std::array<char, std::size_t{124} << 10>;
  Buffer* buffer = nullptr;
  sqlite3_int64 offset = 0;
  int size = 0;
};

// Writes what was held back, then passes the call on, so that it finds the file up to date.
template <auto Method, class... Arguments>
int after_flush(sqlite3_file* file, Arguments... arguments) {
  auto& log = *static_cast<GatheringLog*>(file);
  const int flushed = log.flush();
  return flushed == SQLITE_OK ? (log.real()->pMethods->*Method)(log.real(), arguments...) : flushed;
}

// Passes on a question about the device. It cannot report an error, so it does not flush.
template <auto Method>
int ask_real(sqlite3_file* file) {
  sqlite3_file* real = static_cast<GatheringLog*>(file)->real();
  return (real->pMethods->*Method)(real);
}

int gather(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  auto& log = *static_cast<GatheringLog*>(file);
  if (offset != log.offset + log.size || log.size + size > std::ssize(*log.buffer)) {
    if (const int flushed = log.flush(); flushed != SQLITE_OK) return flushed;
    log.offset = offset;
  }
  std::memcpy(log.buffer->data() + log.size, bytes, size);
  log.size += size;
  return SQLITE_OK;
}

// Drops what is still held back. It was never synced, so it belongs to no commit.
int close_log(sqlite3_file* file) {
  auto& log = *static_cast<GatheringLog*>(file);
  delete log.buffer;
  return log.real()->pMethods->xClose(log.real());
}

using Methods = sqlite3_io_methods;
constexpr Methods log_methods{.iVersion = 1,
                              .xClose = close_log,
                              .xRead = after_flush<&Methods::xRead>,
                              .xWrite = gather,
                              .xTruncate = after_flush<&Methods::xTruncate>,
                              .xSync = after_flush<&Methods::xSync>,
                              .xFileSize = after_flush<&Methods::xFileSize>,
                              .xLock = after_flush<&Methods::xLock>,
                              .xUnlock = after_flush<&Methods::xUnlock>,
                              .xCheckReservedLock = after_flush<&Methods::xCheckReservedLock>,
                              .xFileControl = after_flush<&Methods::xFileControl>,
                              .xSectorSize = ask_real<&Methods::xSectorSize>,
                              .xDeviceCharacteristics = ask_real<&Methods::xDeviceCharacteristics>};

int open_file(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* granted) {
  sqlite3_vfs* usual = sqlite3_vfs_find(nullptr);
  if ((flags & SQLITE_OPEN_WAL) == 0) return usual->xOpen(usual, name, file, flags, granted);

  auto& log = *new (file) GatheringLog{};
  log.buffer = new (std::nothrow) GatheringLog::Buffer;
  const int opened =
      log.buffer == nullptr ? SQLITE_NOMEM : usual->xOpen(usual, name, log.real(), flags, granted);
  if (opened == SQLITE_OK) {
    log.pMethods = &log_methods;
  } else {
    delete log.buffer;
  }
  return opened;
}

}  // namespace

const char* gathering_vfs() {
  static sqlite3_vfs vfs = [] {
    sqlite3_vfs copy = *sqlite3_vfs_find(nullptr);
    copy.zName = "freshet-gathering";
    copy.szOsFile += sizeof(GatheringLog);
    copy.xOpen = open_file;
    return copy;
  }();
  sqlite3_vfs_register(&vfs, 0);
  return vfs.zName;
}

}  // namespace freshet::sqlite

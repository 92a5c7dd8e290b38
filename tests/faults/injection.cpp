#include "faults/injection.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>

#include <dlfcn.h>
#include <libpq-fe.h>
#include <sqlite3.h>
#include <sys/socket.h>

namespace freshet::faults {
namespace {

std::atomic<Kind> armed_kind;
// The call that finds this at zero fails. It is negative while nothing is armed.
std::atomic<int> calls_left = -1;

bool must_fail(Kind kind) {
  if (calls_left < 0 || kind != armed_kind) return false;
  return calls_left-- == 0;
}

void* allocate(std::size_t bytes) {
  return must_fail(Kind::Allocation) ? nullptr : std::malloc(bytes);
}

sqlite3_mem_methods usual_memory;
sqlite3_vfs* usual_vfs;

// A file's usual methods, and before them a copy in which some can fail.
struct FailingMethods : sqlite3_io_methods {
  const sqlite3_io_methods* usual;
};

template <auto Method, int Error, class... Arguments>
int failing(sqlite3_file* file, Arguments... arguments) {
  const sqlite3_io_methods* usual = static_cast<const FailingMethods*>(file->pMethods)->usual;
  return must_fail(Kind::FileCall) ? Error : (usual->*Method)(file, arguments...);
}

std::atomic<bool (*)()> allows_database_sync;

int sync_if_allowed(sqlite3_file* file, int flags) {
  // A log's methods have no shared memory.
  const auto allows = file->pMethods->xShmMap == nullptr ? nullptr : allows_database_sync.load();
  if (allows != nullptr && !allows()) return SQLITE_IOERR_FSYNC;
  return failing<&sqlite3_io_methods::xSync, SQLITE_IOERR_FSYNC>(file, flags);
}

int open_failing(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags,
                 int* granted) {
  static std::mutex mutex;
  // The usual VFS has only a few sets of methods.
  static std::array<FailingMethods, 4> known{};
  const int result = usual_vfs->xOpen(usual_vfs, name, file, flags, granted);
  if (result != SQLITE_OK) return result;

  const std::scoped_lock lock(mutex);
  FailingMethods& methods = *std::ranges::find_if(known, [&](const FailingMethods& each) {
    return each.usual == nullptr || each.usual == file->pMethods;
  });
  if (methods.usual == nullptr) {
    methods = {*file->pMethods, file->pMethods};
    methods.xRead = failing<&sqlite3_io_methods::xRead, SQLITE_IOERR_READ>;
    methods.xWrite = failing<&sqlite3_io_methods::xWrite, SQLITE_FULL>;
    methods.xSync = sync_if_allowed;
    methods.xTruncate = failing<&sqlite3_io_methods::xTruncate, SQLITE_IOERR_TRUNCATE>;
  }
  file->pMethods = &methods;
  return SQLITE_OK;
}

}  // namespace

void install() {
  if (usual_vfs != nullptr) return;
  sqlite3_config(SQLITE_CONFIG_GETMALLOC, &usual_memory);
  sqlite3_mem_methods memory = usual_memory;
  memory.xMalloc = [](int bytes) {
    return must_fail(Kind::Allocation) ? nullptr : usual_memory.xMalloc(bytes);
  };
  memory.xRealloc = [](void* old, int bytes) {
    return must_fail(Kind::Allocation) ? nullptr : usual_memory.xRealloc(old, bytes);
  };
  sqlite3_config(SQLITE_CONFIG_MALLOC, &memory);

  usual_vfs = sqlite3_vfs_find(nullptr);
  static sqlite3_vfs vfs = *usual_vfs;
  vfs.zName = "failing";
  vfs.xOpen = open_failing;
  sqlite3_vfs_register(&vfs, /*makeDflt=*/1);
}

void arm(Kind kind, int skips) {
  armed_kind = kind;
  calls_left = skips;
}

void watch_database_syncs(bool (*allows)()) { allows_database_sync = allows; }

bool disarm() { return calls_left.exchange(-1) < 0; }

}  // namespace freshet::faults

using freshet::faults::Kind;

extern "C" PGresult* PQexec(PGconn* conn, const char* query) {
  static const auto usual = reinterpret_cast<decltype(&PQexec)>(dlsym(RTLD_NEXT, "PQexec"));
  const bool loses_answer = freshet::faults::must_fail(Kind::LostAnswer);
  if (loses_answer) PQclear(usual(conn, query));
  // The call below then fails as it does on any broken connection.
  if (loses_answer || freshet::faults::must_fail(Kind::LostRequest))
    shutdown(PQsocket(conn), SHUT_RDWR);
  return usual(conn, query);
}

// nlohmann/json leaks what it was building when an allocation fails.
extern "C" const char* __lsan_default_suppressions() { return "leak:nlohmann::\n"; }

void* operator new(std::size_t bytes) {
  if (void* memory = freshet::faults::allocate(bytes)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return freshet::faults::allocate(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

#include "postgres/libpq.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "storage/errors.hpp"

namespace freshet::postgres {
namespace {

void* loaded(void* address) {
  if (address != nullptr) return address;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
  throw storage::Error(fmt::format("libpq 14 or later is needed: {}", ::dlerror()));
}

}  // namespace

void* Libpq::load() { return loaded(::dlopen("libpq.so.5", RTLD_LAZY)); }

void* Libpq::find(const char* name) const { return loaded(::dlsym(library_, name)); }

const Libpq& pq() {
  static const Libpq functions;
  return functions;
}

}  // namespace freshet::postgres

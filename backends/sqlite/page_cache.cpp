#include "sqlite/page_cache.hpp"

#include <algorithm>
#include <new>

#include <sqlite3.h>

namespace freshet::sqlite {
namespace {

using CacheMethods = sqlite3_pcache_methods2;
CacheMethods usual_cache;

// One of SQLite's own caches, with an upper bound on the page numbers in it.
struct WrappedCache {
  static WrappedCache& of(sqlite3_pcache* handle) {
    return *reinterpret_cast<WrappedCache*>(handle);
  }

  sqlite3_pcache* real;
  // No cached page has a higher number than this, except the parked page.
  unsigned highest = 0;
  // The temporary number of the page that SQLite is moving, or zero if it is moving none.
  unsigned parked = 0;
};

template <auto Method, class... Arguments>
void pass_on(sqlite3_pcache* handle, Arguments... arguments) {
  (usual_cache.*Method)(WrappedCache::of(handle).real, arguments...);
}

sqlite3_pcache* create_cache(int page_bytes, int extra_bytes, int purgeable) {
  sqlite3_pcache* real = usual_cache.xCreate(page_bytes, extra_bytes, purgeable);
  if (real == nullptr) return nullptr;
  auto* cache = new (std::nothrow) WrappedCache{real};
  if (cache == nullptr) usual_cache.xDestroy(real);
  return reinterpret_cast<sqlite3_pcache*>(cache);
}

sqlite3_pcache_page* fetch_page(sqlite3_pcache* handle, unsigned number, int may_create) {
  WrappedCache& cache = WrappedCache::of(handle);
  if (may_create != 0) cache.highest = std::max(cache.highest, number);
  return usual_cache.xFetch(cache.real, number, may_create);
}

void renumber_page(sqlite3_pcache* handle, sqlite3_pcache_page* page, unsigned from, unsigned to) {
  WrappedCache& cache = WrappedCache::of(handle);
  if (from == cache.parked) cache.parked = 0;
  if (to > cache.highest) {
    cache.highest = std::max(cache.highest, cache.parked);
    cache.parked = to;
  }
  usual_cache.xRekey(cache.real, page, from, to);
}

void drop_pages_from(sqlite3_pcache* handle, unsigned first) {
  WrappedCache& cache = WrappedCache::of(handle);
  if (first > std::max(cache.highest, cache.parked)) return;
  usual_cache.xTruncate(cache.real, first);
  cache.highest = first == 0 ? 0 : first - 1;
  cache.parked = 0;
}

void destroy_cache(sqlite3_pcache* handle) {
  const WrappedCache* cache = &WrappedCache::of(handle);
  usual_cache.xDestroy(cache->real);
  delete cache;
}

}  // namespace

void wrap_page_cache() {
  sqlite3_config(SQLITE_CONFIG_GETPCACHE2, &usual_cache);
  CacheMethods methods = usual_cache;
  methods.xCreate = create_cache;
  methods.xCachesize = pass_on<&CacheMethods::xCachesize>;
  methods.xPagecount = [](sqlite3_pcache* handle) {
    return usual_cache.xPagecount(WrappedCache::of(handle).real);
  };
  methods.xFetch = fetch_page;
  methods.xUnpin = pass_on<&CacheMethods::xUnpin>;
  methods.xRekey = renumber_page;
  methods.xTruncate = drop_pages_from;
  methods.xDestroy = destroy_cache;
  methods.xShrink = pass_on<&CacheMethods::xShrink>;
  sqlite3_config(SQLITE_CONFIG_PCACHE2, &methods);
}

}  // namespace freshet::sqlite

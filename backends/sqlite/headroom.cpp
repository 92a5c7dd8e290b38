#include "sqlite/headroom.hpp"

#include <algorithm>
#include <array>

#include <sqlite3.h>

namespace freshet::sqlite {
namespace {

constexpr std::size_t bytes_between_looks = std::size_t{4} << 20;
// Enough for a large group of writes, and for the answers to reads.
constexpr std::size_t reserved_bytes = std::size_t{128} << 20;

// This asks the allocator, which keeps memory that was freed, and not the system. The blocks are
// never touched, so they cost only address space.
bool could_allocate_reserve() {
  constexpr std::size_t block_bytes = std::size_t{2} << 20;
  std::array<void*, reserved_bytes / block_bytes> blocks{};
  const bool could = std::ranges::all_of(
      blocks, [](void*& block) { return (block = sqlite3_malloc64(block_bytes)) != nullptr; });
  std::ranges::for_each(blocks, sqlite3_free);
  return could;
}

std::size_t free_bytes_in(Connection& database) {
  Statement statement = database.prepare(
      "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size");
  auto rows = statement.query();
  return rows.next_row() ? rows.count(0) : 0;
}

}  // namespace

void Headroom::note_commit(const storage::Batch& batch) {
  for (const auto& [row, value] : batch) {
    const std::size_t bytes = value ? row.scope.size() + row.key.size() + value->size() : 0;
    bytes_until_next_look_ -= std::min(bytes, bytes_until_next_look_);
  }
}

bool Headroom::has_room(Connection& database) {
  if (bytes_until_next_look_ == 0) {
    bytes_until_next_look_ = could_allocate_reserve()
                                 ? bytes_between_looks
                                 : std::min(free_bytes_in(database), bytes_between_looks);
  }
  return bytes_until_next_look_ != 0;
}

}  // namespace freshet::sqlite

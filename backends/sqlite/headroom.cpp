#include "sqlite/headroom.hpp"

#include <algorithm>

#include <sys/mman.h>

namespace freshet::sqlite {
namespace {

constexpr std::size_t bytes_between_looks = std::size_t{4} << 20;
// Enough for a large group of writes, the answers to reads, and the threads that start on demand.
constexpr std::size_t reserved_bytes = std::size_t{128} << 20;

// The memory is never touched, so this costs only address space, and only for a moment.
bool system_would_give(std::size_t bytes) {
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory != MAP_FAILED && ::munmap(memory, bytes) == 0;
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
    bytes_until_next_look_ = system_would_give(reserved_bytes)
                                 ? bytes_between_looks
                                 : std::min(free_bytes_in(database), bytes_between_looks);
  }
  return bytes_until_next_look_ != 0;
}

}  // namespace freshet::sqlite

#include "sqlite/file_system.hpp"

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "platform/platform.hpp"
#include "storage/errors.hpp"

namespace freshet::sqlite {
namespace {

constexpr mode_t owner_only = 0600;

storage::Error system_failure(std::string_view action) {
  return storage::Error(fmt::format("{}: {}", action, std::generic_category().message(errno)));
}

}  // namespace

std::string resolved_path(const std::string& path) {
  std::error_code error;
  std::string resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error) throw storage::Error(error.message());
  return resolved;
}

bool create_private_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only);
  if (file < 0 && errno != EEXIST) throw system_failure("cannot create the file");
  return file >= 0 && ::close(file) == 0;
}

void check_writable(const std::string& path) {
  if (::access(path.c_str(), R_OK | W_OK) != 0) throw system_failure("cannot write to the file");
  if (::access(std::filesystem::path(path).parent_path().c_str(), W_OK) != 0) {
    throw system_failure("cannot write to its folder");
  }
}

void sync_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = file >= 0 && platform::sync_to_disk(file);
  if (::close(file) != 0 || !synced) throw system_failure("cannot sync the copy");
}

FileLock::FileLock(const std::string& path)
    : descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, owner_only)) {
  if (descriptor_ < 0) throw system_failure("cannot create " + path);
}

FileLock::~FileLock() { ::close(descriptor_); }

bool FileLock::try_lock() const { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

}  // namespace freshet::sqlite

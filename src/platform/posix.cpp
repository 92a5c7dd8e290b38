#include "platform/posix.hpp"

#include <algorithm>
#include <cstdio>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace freshet::platform::posix {
namespace {

// The most that macOS gives a process, though its hard limit reads as infinite.
constexpr int usual_most_descriptors = 10'240;

}  // namespace

int open_unnamed_file() {
  std::FILE* const file = std::tmpfile();
  if (file == nullptr) return -1;
  const int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
  std::fclose(file);
  return descriptor;
}

// The limit may be a billion, but descriptors are handed out lowest first.
void close_on_exec_from(int first) {
  for (int descriptor = first; descriptor < usual_most_descriptors; ++descriptor) {
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}

bool sync_to_disk(int descriptor) {
#ifdef F_FULLFSYNC
  // On macOS, fsync() leaves the bytes in the drive's cache. Some file systems offer nothing more.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
  return fsync(descriptor) == 0;
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  const rlim_t most = limit.rlim_max == RLIM_INFINITY ? usual_most_descriptors : limit.rlim_max;
  limit.rlim_cur = std::max(limit.rlim_cur, most);
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace freshet::platform::posix

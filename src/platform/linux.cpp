#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platform/platform.hpp"
#include "platform/posix.hpp"

namespace freshet::platform {

// A container may have no folder that can be written.
int open_unnamed_file() { return memfd_create("freshet", MFD_CLOEXEC); }

void close_on_exec_from(int first) {
#ifdef CLOSE_RANGE_CLOEXEC
  // This one call needs glibc 2.34 and Linux 5.11.
  if (close_range(first, ~0U, CLOSE_RANGE_CLOEXEC) == 0) return;
#endif
  posix::close_on_exec_from(first);
}

bool sync_to_disk(int descriptor) { return posix::sync_to_disk(descriptor); }

void suggest_thread_stack_size(std::size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

void raise_descriptor_limit() { posix::raise_descriptor_limit(); }

}  // namespace freshet::platform

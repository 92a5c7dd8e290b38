#include "platform/platform.hpp"
#include "platform/posix.hpp"

namespace freshet::platform {

int open_unnamed_file() { return posix::open_unnamed_file(); }

void close_on_exec_from(int first) { posix::close_on_exec_from(first); }

bool sync_to_disk(int descriptor) { return posix::sync_to_disk(descriptor); }

// POSIX has no default to set. On macOS a thread gets 512 KB, and the most deeply nested expression
// takes about 400 KB on x86-64.
void suggest_thread_stack_size(std::size_t /*bytes*/) {}

void raise_descriptor_limit() { posix::raise_descriptor_limit(); }

}  // namespace freshet::platform

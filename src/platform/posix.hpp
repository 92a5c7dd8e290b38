#pragma once

// The forms of platform.hpp's functions that work on any POSIX system. They are built on Linux too,
// so that the tests run them.
namespace freshet::platform::posix {

int open_unnamed_file();
void close_on_exec_from(int first);
bool sync_to_disk(int descriptor);
void raise_descriptor_limit();

}  // namespace freshet::platform::posix

#pragma once

#include <cstddef>

// Every call that differs between operating systems. linux.cpp defines these for Linux, and
// portable.cpp for the others.
namespace freshet::platform {

// Opens a file that has no name, and that no child process inherits. Returns its descriptor, or -1
// with errno set.
int open_unnamed_file();

// Keeps the descriptors from `first` up out of the next program that this process executes. It is
// safe between fork() and exec().
void close_on_exec_from(int first);

// Returns once what was written to the descriptor would survive a power cut. If that fails, it
// returns false with errno set.
bool sync_to_disk(int descriptor);

// Asks that threads started from now on get stacks of this size. Some systems cannot be asked.
void suggest_thread_stack_size(std::size_t bytes);

// Lets this process open as many descriptors as it may.
void raise_descriptor_limit();

}  // namespace freshet::platform

#pragma once

namespace freshet::sqlite {

// SQLite writes each page of a commit to its log with two system calls. This VFS is the default
// one, except that it gathers those writes until the log is synced. So it suits only a connection
// with synchronous = FULL, which syncs before it lets readers see a commit.
//
// Registers the VFS, if need be, and returns its name.
const char* gathering_vfs();

}  // namespace freshet::sqlite

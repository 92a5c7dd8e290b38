#pragma once

// This program replaces `new`, SQLite's allocator and files, and libpq's PQexec, so that any one of
// their calls can be made to fail.
namespace freshet::faults {

enum class Kind {
  // One of C++'s or of SQLite's.
  Allocation,
  // A read, write, sync or truncation of one of SQLite's files.
  FileCall,
  // The connection to PostgreSQL drops before a request has gone, or after it has been served.
  LostRequest,
  LostAnswer,
};

// Call before SQLite is first used. Further calls do nothing.
void install();

// Makes one call of that kind fail, on any thread, once `skips` others have passed.
void arm(Kind kind, int skips);
// Returns whether the call has failed.
bool disarm();

// From now on, `allows()` is called before each sync of a database's own file, on the thread that
// syncs. The sync fails if it returns false. Null allows them all.
void watch_database_syncs(bool (*allows)());

}  // namespace freshet::faults

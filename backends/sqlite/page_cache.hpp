#pragma once

namespace freshet::sqlite {

// Wraps SQLite's page cache, for the whole process, before any database is opened.
//
// When a B-tree page splits, SQLite reorders pages by parking one under a very high page number.
// Its cache remembers that number, so the next commit searches every cached page for any beyond the
// end of the database. For a database in memory, that is all of the data. The wrapper knows when
// there can be no such page, and skips the search.
//
// It earns its place on the benchmark's row "Create, write, delete, beside 100,000 items".
void wrap_page_cache();

}  // namespace freshet::sqlite

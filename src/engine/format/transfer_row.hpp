#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/format/position.hpp"
#include "engine/schema/transfer.hpp"
#include "storage/key_range.hpp"

namespace freshet::engine {

// The table whose past a transfer is reading, and has pinned.
struct TransferSource {
  Position pinned() const { return changes_after.value_or(as_of); }

  TableId table;
  Position as_of;
  // Set for an incremental export.
  std::optional<Position> changes_after;
  // The keys of the items that have yet to be read. Absent once none are left.
  std::optional<storage::KeyRange> remaining;
};

// Where the reading of one object of an input stands.
struct ObjectPlace {
  // In base64, since a file's name need not be text.
  std::string key;
  std::string etag;
  // Among the inflated bytes.
  std::int64_t offset = 0;
  std::int64_t items = 0;

  bool operator==(const ObjectPlace&) const = default;
};

struct InputProgress {
  // The object that is being read. Absent before the first, and after the last.
  std::optional<ObjectPlace> place;
  bool has_ended = false;
  // The objects that were given up with bytes unread, and why the first of them was.
  std::vector<ObjectPlace> abandoned;
  std::string first_problem;

  bool operator==(const InputProgress&) const = default;
};

// A file that is in the bucket under a hidden name, and gets its key after the commit that lists
// it.
struct StagedFile {
  std::string name;
  std::string key;
};

// One data file of an export.
struct ExportPart {
  std::int64_t items = 0;
  // In base64.
  std::string md5;
};

// A transfer, with all that another server needs to go on with it. It is stored as JSON.
struct TransferRow {
  Transfer transfer;
  // When a job next has work on it: its next step or, once it has ended, its erasure.
  std::optional<Instant> due;
  // The incarnation that took its last step, and when, by the real clock.
  std::int64_t runner = 0;
  Instant stepped_at;

  std::optional<TransferSource> source;
  // The table that it has made and fills. A backup's stays, as the copy of the items.
  std::optional<TableId> target;
  InputProgress input;
  std::vector<ExportPart> parts;
  std::int64_t reports = 0;
  std::vector<StagedFile> staged;
  // How it will end once the staged files have their keys.
  std::optional<Ending> outcome;
};

}  // namespace freshet::engine

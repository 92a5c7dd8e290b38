#pragma once

#include <string>
#include <vector>

#include "storage/store.hpp"

namespace freshet::storage {

// A whole database as of one moment, for work that visits every row: a check, or an upgrade. It is
// for one thread. Calls block, and throw storage::Error.
class View {
 public:
  virtual ~View() = default;

  // The scopes that have a row in `space`, in no particular order.
  virtual std::vector<std::string> scopes(Space space) = 0;
  virtual Snapshot read(const Read& read) = 0;
  // What the database itself finds wrong with its files, if it can tell.
  virtual std::vector<std::string> file_faults() = 0;
};

// The view of a migration, which also sees its own changes.
class MutableView : public View {
 public:
  // Gives new values to rows that exist, even in a space whose rows are otherwise written once.
  virtual void replace(const Batch& rows) = 0;
};

}  // namespace freshet::storage

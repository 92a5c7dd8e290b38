#pragma once

#include "engine/txn/lookup.hpp"

namespace freshet::engine {

// Reads through guessed tables. Each read brings their heads with it, and so confirms them.
class TableReads {
 public:
  // Runs `attempt(TableReads&)` until its guesses hold. An ApiError that it throws may have come
  // from a wrong guess too, so those are confirmed before it is let through.
  template <class Attempt>
  static auto run(Context& context, const Namespace& owner, const Attempt& attempt) {
    for (int tries = 0; tries < max_stale_attempts; ++tries) {
      TableReads reads(context, owner);
      try {
        return attempt(reads);
      } catch (const StaleTable&) {
        continue;
      } catch (const ApiError&) {
        if (reads.tables_are_current()) throw;
      }
    }
    throw too_many_changes();
  }

  TablePtr table(const TableName& name, const std::optional<TableId>& id = {}) {
    return tables_.table(context_, owner_, name, id);
  }
  storage::Snapshot read(storage::Read);
  // The first table's, as of the last read.
  Head head() const { return Head::decode(first_head_); }

 private:
  struct StaleTable : std::exception {};

  TableReads(Context& context, const Namespace& owner) : context_(context), owner_(owner) {}
  bool tables_are_current();

  Context& context_;
  const Namespace& owner_;
  CachedTables tables_;
  Bytes first_head_;
};

}  // namespace freshet::engine

// The catalog's part of a check: that each row has an owner, and each owner its rows.

#include "engine/check/check.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "engine/check/audit.hpp"
#include "engine/format/counters.hpp"
#include "engine/format/layout.hpp"
#include "engine/format/transfer_row.hpp"

namespace freshet::engine {
namespace {

using storage::RowKey;
using storage::Space;

constexpr std::array data_spaces{Space::Items,  Space::IndexEntries, Space::Expiries,
                                 Space::Shards, Space::Records,      Space::History,
                                 Space::Outbox};

class CatalogCheck {
 public:
  explicit CatalogCheck(Audit& audit) : audit_(audit) {}

  void run() {
    read_names_and_streams();
    read_tables();
    check_counters_and_locks();
    check_owners();
    check_snapshots();
    check_transfers();
    check_deadlines();
    for (const std::string& scope : scopes_of(Space::Tokens)) check_checksums(Space::Tokens, scope);
    for (const TableId& id : known_) {
      try {
        check_table(id);
      } catch (const storage::Damage& damage) {
        audit_.fault(id, damage.what());
      }
    }
  }

 private:
  // None, if a page of the file is too damaged to tell.
  std::vector<std::string> scopes_of(Space space) {
    try {
      return audit_.view().scopes(space);
    } catch (const storage::Damage& damage) {
      audit_.fault_of_database(fmt::format("the rows of {} cannot be listed: {}",
                                           storage::sql_tables.at(index_of(space)).name,
                                           damage.what()));
      return {};
    }
  }

  template <class Visit>
  void scan_space(Space space, const Visit& visit) {
    for (const std::string& scope : scopes_of(space)) audit_.scan(space, scope, visit);
  }

  void check_checksums(Space space, const std::string& scope) {
    audit_.scan(space, scope, [](const RowKey&, const Bytes&) {});
  }

  void read_names_and_streams() {
    scan_space(Space::Names, [&](const RowKey& row, const Bytes& value) {
      const Name& name = names_[row] = decode<Name>(value);
      audit_.learn_name(name.table, layout::arn_in(row).table);
    });
    scan_space(Space::Streams, [&](const RowKey& row, const Bytes& value) {
      const Stream& stream = streams_[row] = decode<Stream>(value);
      audit_.learn_name(stream.table, stream.table_name);
    });
  }

  void read_tables() {
    std::map<TableId, Table> definitions;
    scan_space(Space::Tables, [&](const RowKey& row, const Bytes& value) {
      const auto table = decode<Table>(value);
      audit_.learn_name(table.id, table.arn.table);
      if (row == layout::table(table.id)) {
        definitions[table.id] = table;
      } else {
        audit_.fault(row, "is another table's");
      }
    });
    for (const std::string& scope : scopes_of(Space::Heads)) {
      if (layout::is_shared_lock(scope)) continue;
      const TableId id(scope);
      known_.insert(id);
      audit_.scan(Space::Heads, scope, [&](const RowKey&, const Bytes& value) {
        if (definitions.contains(id)) tables_[id] = {definitions[id], Head::decode(value)};
      });
    }
    for (const auto& [id, table] : definitions) known_.insert(id);
    for (const TableId& id : known_) {
      require(layout::table(id));
      require(layout::head(id));
    }
  }

  // A row that exists but is damaged has been reported already.
  void require(const RowKey& row) {
    if (!audit_.raw().read({.keys = {row}}).values[0]) audit_.fault(row, is_missing);
  }

  void check_counters_and_locks() {
    for (const RowKey& row :
         {layout::incarnation(), layout::clock_offset(), layout::label_floor()}) {
      try {
        const std::int64_t count = counter_in(row, audit_.raw().read({.keys = {row}}).values[0]);
        if (row == layout::incarnation()) incarnation_ = count;
      } catch (const storage::Damage& damage) {
        audit_.fault_of_database(damage.what());
      }
    }
    storage::Read locks{.keys = {layout::head(TableId(layout::catalog_lock))}};
    for (int byte = 0; byte < 256; ++byte) {
      locks.keys.push_back(
          layout::head(TableId(layout::token_lock(Bytes(1, static_cast<char>(byte))))));
    }
    const storage::Snapshot found = audit_.raw().read(locks);
    for (std::size_t i = 0; i < locks.keys.size(); ++i) {
      if (found.values[i] != "") {
        audit_.fault(locks.keys[i], "is a lock, and must exist with an empty value");
      }
    }
  }

  void check_owners() {
    for (const auto& [row, name] : names_) {
      const auto owner = tables_.find(name.table);
      const bool matches = owner == tables_.end()
                               ? known_.contains(name.table)
                               : row == layout::name(owner->second.table.arn) &&
                                     owner->second.table.deleted == name.free_at.has_value();
      if (!matches) audit_.fault(row, "names no such table");
    }
    for (const auto& [row, stream] : streams_) {
      const auto owner = tables_.find(stream.table);
      if (owner != tables_.end() &&
          row == layout::stream(owner->second.table.stream_arn(stream.label))) {
        owner->second.streams[stream.label] = stream;
      } else if (owner != tables_.end() || !known_.contains(stream.table)) {
        audit_.fault(row, "belongs to no table");
      }
    }
    for (const Space space : data_spaces) {
      for (const std::string& scope : scopes_of(space)) {
        if (known_.contains(TableId(scope))) continue;
        audit_.fault(TableId(scope), fmt::format("it does not exist, but has rows in {}",
                                                 storage::sql_tables.at(index_of(space)).name));
      }
    }
  }

  void check_copy(const RowKey& owner, const TableId& id, const TableName& of) {
    saved_copies_.insert(id);
    const auto copy = tables_.find(id);
    const bool is_kept = copy == tables_.end()
                             ? known_.contains(id)
                             : copy->second.table.unnamed && !copy->second.table.deleted;
    if (!is_kept) audit_.fault(owner, "has lost its copy of " + of.text());
  }

  void check_snapshots() {
    scan_space(Space::Snapshots, [&](const RowKey& row, const Bytes& value) {
      for (const SavedTable& saved : decode<SavedAccount>(value).tables) {
        check_copy(row, saved.copy, saved.arn.table);
      }
    });
  }

  void check_transfers() {
    scan_space(Space::Transfers, [&](const RowKey& row, const Bytes& value) {
      if (row.scope == layout::transfer_queue) return;
      const auto stored = decode<TransferRow>(value);
      const TransferArn& arn = stored.transfer.arn;
      if (stored.due) require(layout::queued_transfer(*stored.due, row));
      if (stored.source)
        lasting_pins_[stored.source->table].push_back(Pin::lasting(stored.source->pinned()));
      if (stored.target && arn.kind == TransferKind::Backup) {
        check_copy(row, *stored.target, arn.table.table);
      } else if (stored.target) {
        being_filled_.insert(*stored.target);
      }
    });
  }

  void check_holds_on(const Table& table, const Head& head) {
    std::vector<Pin> pins = head.pins;
    std::erase_if(pins, std::not_fn(&Pin::is_lasting));
    if (!std::ranges::is_permutation(pins, lasting_pins_[table.id])) {
      audit_.fault(table.id, "its pins are not those of the transfers that read it");
    }
    if (table.is_filling && !table.deleted && !table.unfilled &&
        !being_filled_.contains(table.id)) {
      audit_.fault(table.id, "it waits to be filled by a transfer that does not exist");
    }
  }

  void check_deadlines() {
    std::set<RowKey> expected;
    for (const auto& [id, audited] : tables_) {
      for (std::size_t job = 0; job < deadline_count; ++job) {
        const std::optional<Instant> due = audited.head.deadlines.at(job);
        if (due) expected.insert(layout::deadline(static_cast<Deadline>(job), *due, id));
      }
    }
    scan_space(Space::Deadlines, [&](const RowKey& row, const Bytes&) {
      const TableId id = layout::table_in(row.key);
      const bool head_is_unknown = known_.contains(id) && !tables_.contains(id);
      if (expected.erase(row) == 0 && row != layout::unlisted(id) && !head_is_unknown) {
        audit_.fault(row, "is not a deadline that a head holds");
      }
    });
    for (const RowKey& row : expected) require(row);
  }

  void check_table(const TableId& id) {
    const auto found = tables_.find(id);
    if (found == tables_.end()) {
      for (const Space space : data_spaces) check_checksums(space, id.text());
      return;
    }
    const auto& [table, head, streams] = found->second;
    if (table.version != head.version) {
      audit_.fault(id, "its head and its definition are of different versions");
    }
    if (incarnation_ && head.purge_owner > incarnation_) {
      audit_.fault(id, "its purge belongs to an incarnation that has not been issued");
    }
    check_holds_on(table, head);
    if (!table.deleted && table.unnamed) {
      if (!saved_copies_.contains(id) && !head.deadline(Deadline::Abandonment)) {
        audit_.fault(id, "it is a copy that belongs to no snapshot or backup");
      }
    } else if (!table.deleted) {
      if (!table.kinesis) ++audit_.summary.tables;
      const auto name = names_.find(layout::name(table.arn));
      if (name == names_.end()) {
        require(layout::name(table.arn));
      } else if (name->second.table != id) {
        audit_.fault(id, "its name belongs to another table");
      }
    }
    check_items(audit_, found->second);
    (table.kinesis ? check_kinesis_stream : check_streams)(audit_, found->second);
    check_outbox(audit_, found->second);
    check_history(audit_, found->second);
  }

  Audit& audit_;
  std::map<RowKey, Name> names_;
  std::map<RowKey, Stream> streams_;
  // The tables that have a sound definition or any head, and those of them that have both sound.
  std::set<TableId> known_;
  std::map<TableId, AuditedTable> tables_;
  std::set<TableId> saved_copies_;
  std::set<TableId> being_filled_;
  std::map<TableId, std::vector<Pin>> lasting_pins_;
  std::optional<std::int64_t> incarnation_;
};

}  // namespace

CheckSummary check_database(storage::View& view, const Audit::Report& report) {
  Audit audit(view, report);
  for (const std::string& fault : view.file_faults()) audit.fault_of_database(fault);
  try {
    CatalogCheck(audit).run();
  } catch (const storage::Damage& damage) {
    audit.fault_of_database(fmt::format("the check cannot go on: {}", damage.what()));
  }
  return audit.summary;
}

}  // namespace freshet::engine

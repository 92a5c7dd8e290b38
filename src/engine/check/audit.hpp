#pragma once

#include <map>

#include "engine/check/check.hpp"
#include "engine/format/catalog_rows.hpp"
#include "engine/format/damage.hpp"
#include "engine/format/head.hpp"

namespace freshet::engine {

// What the parts of a check share: the database, and the report.
class Audit {
 public:
  using Report = std::function<void(const std::string&)>;

  Audit(storage::View& view, const Report& report) : view_(view), raw_(&view), report_(report) {}

  storage::View& view() { return view_; }
  const RawReader& raw() const { return raw_; }

  // Gives the table's name to its faults, even if its definition is damaged.
  void learn_name(const TableId& id, const TableName& name) { names_.try_emplace(id, name); }
  void fault(const TableId& id, std::string_view problem);
  void fault(const storage::RowKey& row, std::string_view problem);
  void fault_of_database(std::string_view problem);

  // Visits the sound rows of a scope, and reports the others. Returns whether all were sound. A row
  // that `visit` cannot decode counts as damaged. Rows within `doomed` are passed over.
  bool scan(storage::Space space, const std::string& scope,
            const std::function<void(const storage::RowKey& row, const Bytes& value)>& visit,
            const std::vector<storage::KeyRange>& doomed = {});

  CheckSummary summary;

 private:
  storage::View& view_;
  RawReader raw_;
  const Report& report_;
  std::map<TableId, TableName> names_;
};

// A table whose definition and head are sound.
struct AuditedTable {
  // The ranges of this space that tasks are erasing. Their rows no longer have to make sense.
  std::vector<storage::KeyRange> doomed(storage::Space space) const;

  Table table;
  Head head;
  // The streams that the catalog lists for it.
  std::map<StreamLabel, Stream> streams;
};

// Checks the items, the indexes and the expiry entries against each other and the head.
void check_items(Audit& audit, const AuditedTable& audited);
// Checks the streams, the shards' lineage and the records against each other and the head.
void check_streams(Audit& audit, const AuditedTable& audited);
void check_outbox(Audit& audit, const AuditedTable& audited);
void check_kinesis_stream(Audit& audit, const AuditedTable& audited);

void check_history(Audit& audit, const AuditedTable& audited);

}  // namespace freshet::engine

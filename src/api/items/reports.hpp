#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/protocol/fields.hpp"
#include "base/json_writer.hpp"
#include "engine/read/reader.hpp"
#include "engine/write/write_request.hpp"

namespace freshet::api {

// The ConsumedCapacity and ItemCollectionMetrics that a request asks for. It allocates and writes
// nothing for one that asks for neither.
class Reports {
 public:
  enum class Detail { Indexes, Total, None };

  // How ConsumedCapacity is laid out. All but the first have an entry for each table.
  enum class Layout { OneTable, Batch, ReadTransaction, WriteTransaction };

  static Reports of_capacity(const Fields&);
  static Reports of_capacity_and_collections(const Fields&);

  // Reports call a table what the request called it, which may be its ARN.
  void note_spelling(const TableName&, std::string_view spelling);

  void charge(const TableName&, const engine::Consumption&);
  // Writes what has been charged.
  void write_capacity(JsonWriter&, Layout) const;

  // These charge for a whole request, and write all of its reports.
  void write(JsonWriter&, const engine::GetRequest&, std::span<const engine::ReadOutcome>);
  void write(JsonWriter&, const engine::WriteRequest&, const engine::WriteResult&);

 private:
  struct Charge {
    TableName table;
    engine::Consumption consumed;
  };

  std::string_view spelling_of(const TableName&) const;
  void write_charge(JsonWriter&, const Charge&, Layout) const;
  void write_collections(JsonWriter&, const engine::WriteRequest&,
                         const engine::WriteResult&) const;

  Detail detail_ = Detail::None;
  bool wants_collections_ = false;
  std::vector<std::pair<TableName, std::string>> arns_;
  // In order of each table's first appearance.
  std::vector<Charge> charges_;
};

}  // namespace freshet::api

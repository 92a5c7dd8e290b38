#pragma once

#include "simulation/consumer.hpp"

namespace freshet::simulation {

Items by_key(const std::vector<Item>& items);

// Knows what clients have been told about one table name, and checks the database against it.
class Oracle {
 public:
  // Nullopt stands for a deleted item.
  using Changes = std::map<std::string, std::optional<Item>>;

  Oracle(TableName name, Issued& issued) : name_(std::move(name)), issued_(issued) {}

  const TableName& name() const { return name_; }

  // What the table held at the last check.
  const Items& items() const { return items_; }

  // These act on the server's table, and note what a client would then know.
  void write(fixture::Server&, const Changes&);
  void drop(fixture::Server&);

  void check(fixture::Server&, Instant now);

 private:
  void check_live(fixture::Server&, const engine::TableDescription&, Instant now);
  void check_items(const Items& actual, const engine::TableDescription&, Instant now);
  void check_stream(fixture::Server&, const Items& actual, const engine::TableDescription&);
  void retire(fixture::Server&, bool recreated, Instant now);

  TableName name_;
  Issued& issued_;
  std::optional<TableId> table_;
  engine::TableSpec spec_;
  Items items_;
  // All of them may have happened, or none.
  std::optional<Changes> doubtful_;
  bool may_be_deleted_ = false;
  std::optional<Consumer> consumer_;
  std::optional<StreamArn> retired_stream_;
};

}  // namespace freshet::simulation

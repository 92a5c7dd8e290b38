#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/schema/description.hpp"

namespace freshet::engine {

struct Context;

struct LagRequest {
  enum class Of { Reads, Indexes, Stream, Replicas };

  Of of = Of::Reads;
  // Without a delay, changes are held until a delay of zero releases them.
  std::optional<Duration> delay;
};

struct LagInForce {
  TableArn table;
  LagRequest lag;
};

// Creates, changes and deletes tables. Calls wait for the database and for locks, never trust a
// cached name, and throw ApiError to refuse.
class Catalog {
 public:
  using Change = std::function<void(TableSpec& spec, Instant now)>;

  explicit Catalog(Context& context) : context_(context) {}

  // The spec must come from new_table_spec(). The `freshet:` tags are checked here.
  TableDescription create_table(const TableArn& arn, TableSpec spec);

  TableDescription describe_table(const TableArn& arn);

  // Runs `change` under the table's lock; it may throw to refuse. Whatever then differs takes
  // effect in one commit: a stream starts or stops, and an index or expiry is built or dropped.
  TableDescription update_table(const TableArn& arn, const Change& change);

  // Adds, changes or removes replicas. A new one of more than a few items is filled by a job.
  TableDescription update_replicas(const TableArn& arn, const ReplicaChange& change);

  // Starts, changes or ends a lag. It never hides a change that has been visible.
  void set_lag(const TableArn& arn, const LagRequest& request);

  // Damage to the table does not prevent this, but may cost it its streams.
  TableDescription delete_table(const TableArn& arn);

  // Up to `limit` names that follow `after`, ascending.
  std::vector<TableName> list_tables(const Namespace& owner, const TableName& after,
                                     std::size_t limit);

  // The account's tables in every region, up to `limit` of them.
  std::vector<TableArn> tables_of(const std::string& account, std::size_t limit);
  std::vector<LagInForce> lags_of(const std::string& account);

  // Deletes an account's tables in every region, protected or not, with all of their streams,
  // backups and other transfers, and its Kinesis streams. Returns how many tables there were.
  std::size_t reset(const std::string& account);

 private:
  Context& context_;
};

}  // namespace freshet::engine

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/schema/description.hpp"

namespace freshet::engine {

struct Context;

// The control plane. Calls block, look the name up afresh, and throw ApiError.
class Catalog {
 public:
  using Change = std::function<void(TableSpec&, Instant now)>;

  explicit Catalog(Context& context) : context_(context) {}

  // Takes a spec that the table rules have passed. Checks the `freshet:` tags itself.
  TableDescription create_table(const TableArn&, TableSpec);

  TableDescription describe_table(const TableArn&);

  // Runs `change` under the table's lock; it may throw to refuse. Whatever then differs takes
  // effect in one commit: a stream starts or stops, and an index or expiry is built or dropped.
  TableDescription update_table(const TableArn&, const Change& change);

  TableDescription delete_table(const TableArn&);

  // Up to `limit` names that follow `after`, ascending.
  std::vector<TableName> list_tables(const Namespace&, const TableName& after, std::size_t limit);

  // Deletes an account's tables in every region, protected or not, and hides all their streams.
  // Returns how many tables there were.
  std::size_t reset(const std::string& account);

 private:
  Context& context_;
};

}  // namespace freshet::engine

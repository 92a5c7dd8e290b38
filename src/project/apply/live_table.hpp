#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "client/sdk/api_client.hpp"
#include "project/tables/declared_table.hpp"

namespace freshet::project {

// A table as a server has it.
struct LiveTable {
  std::string arn;
  TableSettings settings;
  // Only the regions are known here, and not their settings.
  Replicas replicas;
};

// Waits until no change to the table or its indexes is under way. Gives DescribeTable's `Table`, or
// nullopt if there is then no such table.
std::optional<client::Json> settled_table(client::ApiClient& api, const std::string& name,
                                          const std::stop_token& stop);

// These wait likewise. A destination that is not ACTIVE counts as none.
std::optional<Destination> settled_destination(client::ApiClient& api, const std::string& name,
                                               const std::stop_token& stop);
std::optional<LiveTable> read_live_table(client::ApiClient& api, const std::string& name,
                                         const std::stop_token& stop);

}  // namespace freshet::project

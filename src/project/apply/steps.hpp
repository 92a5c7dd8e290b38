#pragma once

#include <string>
#include <vector>

#include "project/apply/live_table.hpp"

// Which calls turn one table into another. Nothing here calls a server.
namespace freshet::project {

// One call. The table must settle before the next.
struct Step {
  std::string operation;
  client::Json request;
  // Such as "add the index byDate".
  std::string purpose;
  // Empty for the project's own.
  std::string region;
};

std::vector<Step> steps_to_create(const TableSettings& wanted);

// Deletion protection is turned off first if the wanted table has none.
std::vector<Step> steps_to_replace(const TableSettings& current, const TableSettings& wanted);

// For a table that need not be replaced. None if it is as wanted already.
std::vector<Step> steps_to_update(const LiveTable& current, const TableSettings& wanted);

// The same, for only those settings that replicas never share.
std::vector<Step> steps_to_update_locally(const LiveTable& current, const TableSettings& wanted);

// Changes only the billing mode and the throughput.
std::vector<Step> steps_to_change_capacity(const TableSettings& current,
                                           const TableSettings& wanted);

}  // namespace freshet::project

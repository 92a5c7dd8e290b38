// Which calls give a table the replicas that it should have. Nothing here calls a server.
#pragma once

#include "model/arn.hpp"
#include "project/apply/steps.hpp"

namespace freshet::project {

// Whether the replicas must all go before the wanted ones can be made.
bool must_start_over(const Replicas& current, const Replicas& wanted);

std::vector<Step> steps_to_remove_replicas(const std::string& table, const Replicas& current,
                                           const Replicas& wanted);

// `current` is what is left after those steps.
std::vector<Step> steps_to_add_replicas(const TableSettings& table, const Replicas& current,
                                        const Replicas& wanted);

// A replica as it is when it has just been made from a table.
LiveTable new_replica(const TableSettings& source, const TableArn& arn);

// Gives the replica in that region its overrides, and the settings that are its own.
std::vector<Step> steps_to_update_replica(const std::string& region, const LiveTable& current,
                                          const TableSettings& wanted);

}  // namespace freshet::project

#pragma once

#include <string_view>

#include "engine/schema/table_request.hpp"
#include "model/error.hpp"

// The part of the table rules that concerns billing and throughput. `index` names a global index,
// or is empty for the table itself.
namespace freshet::engine {

// Stands for the table's creation time, which is not known until it is stored.
inline constexpr Instant since_creation{};

// Throws if the request does not suit the billing mode.
void check_capacity(const CapacityRequest&, BillingMode, std::string_view index);

Capacity new_capacity(const CapacityRequest&, BillingMode, std::string_view index);
void change_capacity(Capacity&, const CapacityRequest&, BillingMode, std::string_view index,
                     Instant now);

// Drops the throughput of the old mode, from the table and from its indexes.
void switch_billing(TableSpec&, BillingMode, Instant now);
// Throws if the table is provisioned, but it or a global index has no throughput.
void check_all_provisioned(const TableSpec&);

ApiError unchanged_throughput(Throughput, std::string_view index);

// As DescribeTable reports them.
Throughput warm_throughput(const Capacity&);
std::int64_t decreases_today(const Capacity&, Instant now);

}  // namespace freshet::engine

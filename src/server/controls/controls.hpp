#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "api/protocol/operation.hpp"
#include "engine/catalog/catalog.hpp"

// The routes that --test-controls turns on.
namespace freshet::server {

class Journal;

// Reads its fields, acts and answers, or else throws as an api::Operation does.
using Control = api::Body(const api::Fields& in, const api::Call& call);
using JournalControl = api::Body(const api::Fields& in, const api::Call& call, Journal& journal);

// time.cpp
Control advance_clock, sweep, set_lag;
// shards.cpp
Control split_shards, roll_over_shards;
// account.cpp
Control reset_account, take_snapshot, restore_snapshot, list_snapshots, drop_snapshot;
// faults.cpp
Control set_faults;
// in_force.cpp
Control list_in_force;
// journal.cpp
JournalControl list_requests, report;

inline constexpr auto lag_kinds = enum_names<engine::LagRequest::Of>({
    {engine::LagRequest::Of::Reads, "reads"},
    {engine::LagRequest::Of::Indexes, "indexes"},
    {engine::LagRequest::Of::Stream, "stream"},
    {engine::LagRequest::Of::Replicas, "replicas"},
});

// AWS ignores members that it does not know. Here a misspelt one would change what a control does:
// without its ShardId, a split takes every shard.
void allow_only(const api::Fields& in, std::initializer_list<std::string_view> known);

inline void write_count(JsonWriter& out, std::string_view name, std::size_t count) {
  out.integer(name, static_cast<std::int64_t>(count));
}

}  // namespace freshet::server

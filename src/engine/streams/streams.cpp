#include "engine/streams/streams.hpp"

#include <algorithm>

#include "engine/format/identifiers.hpp"
#include "engine/format/layout.hpp"
#include "engine/streams/stream_lookup.hpp"
#include "storage/paging.hpp"

namespace freshet::engine {
namespace {

StreamStatus status_of(const Stream& stream, Instant now) {
  using enum StreamStatus;
  if (is_delayed(stream.changing_until, now)) return stream.enabled ? Enabling : Disabling;
  return stream.enabled ? Enabled : Disabled;
}

ShardDescription describe_shard(const Shard& shard) {
  ShardDescription description{
      .id = shard.id,
      .parent = shard.parent,
      .starting_sequence_number = sequence_number(shard.start, shard.number)};
  if (shard.end) description.ending_sequence_number = sequence_number(*shard.end, shard.number);
  return description;
}

}  // namespace

std::vector<StreamArn> Streams::list(const Namespace& caller, const std::optional<TableName>& table,
                                     const std::optional<StreamArn>& after, std::size_t limit) {
  storage::Scan scan = layout::streams_in(caller, table, limit);
  if (after) {
    const Bytes last = layout::stream({caller, after->table, after->label}).key;
    scan.range.from = std::max(scan.range.from, storage::key_after(last));
  }
  std::vector<StreamArn> arns;
  storage::scan_while(context_, scan, [&](const storage::Row& row) {
    const auto stream = decode<Stream>(row.value);
    arns.push_back({caller, stream.table_name, stream.label});
    return arns.size() < limit;
  });
  return arns;
}

StreamDescription Streams::describe(const Namespace& caller, const StreamArn& arn,
                                    const ShardListing& listing) {
  const TableId table = find_stream(context_, caller, arn).table;
  // A child sorts after its parent but not always next to it, so children are sought in large
  // scans.
  constexpr std::size_t rows_per_search = 4 * max_open_shards;
  storage::Scan scan = layout::shards_of(table, arn.label,
                                         listing.children_of ? rows_per_search : listing.limit + 1);
  const ShardId after = std::max(listing.after, listing.children_of.value_or(ShardId()));
  scan.range.from = storage::key_after(layout::shard(table, arn.label, after).key);

  // The stream is read again with its shards, so that its status and theirs agree.
  const TimedSnapshot first = context_.read_timed({.keys = {layout::stream(arn)}, .scan = scan});
  if (!first.values[0]) throw stream_not_found(arn);
  const auto stream = decode<Stream>(*first.values[0]);
  StreamDescription description{.status = status_of(stream, first.now),
                                .view = stream.view,
                                .created_at = stream.created_at,
                                .key = stream.key};
  if (description.status == StreamStatus::Enabling) return description;

  const auto add = [&](const storage::Row& row) {
    const auto shard = decode<Shard>(row.value);
    if (listing.children_of && shard.parent != listing.children_of) return true;
    description.more_shards = description.shards.size() == listing.limit;
    if (!description.more_shards) description.shards.push_back(describe_shard(shard));
    return !description.more_shards;
  };
  if (std::ranges::all_of(first.rows, add) && storage::advance(scan, first)) {
    storage::scan_while(context_, scan, add);
  }
  return description;
}

}  // namespace freshet::engine

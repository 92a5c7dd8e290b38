#include <algorithm>

#include "api/kinesis/operations.hpp"
#include "api/tables/table_json.hpp"
#include "engine/engine.hpp"
#include "model/wording/kinesis.hpp"
#include "model/wording/requests.hpp"

namespace freshet::api::kinesis {

namespace {

namespace says = wording::kinesis;

using engine::KinesisSettings;
using engine::KinesisShard;
using engine::KinesisStream;

enum class ShardFilter { AfterShardId, NeedsNothing, NeedsTimestamp };

constexpr Bounds stream_name_length{.min = 1, .max = 128};
constexpr Bounds page_size{.min = 1, .max = 10'000};
constexpr auto on_demand_modes = enum_names<bool>({{false, "PROVISIONED"}, {true, "ON_DEMAND"}});
constexpr auto distribution_strategies = enum_names<bool>({{true, "USER_PARTITION_KEY"}});
// Every shard is open, and as old as its stream, so only the first of these leaves any out.
constexpr auto shard_filters = enum_names<ShardFilter>({
    {ShardFilter::AfterShardId, "AFTER_SHARD_ID"},
    {ShardFilter::NeedsNothing, "AT_TRIM_HORIZON"},
    {ShardFilter::NeedsNothing, "FROM_TRIM_HORIZON"},
    {ShardFilter::NeedsNothing, "AT_LATEST"},
    {ShardFilter::NeedsTimestamp, "AT_TIMESTAMP"},
    {ShardFilter::NeedsTimestamp, "FROM_TIMESTAMP"},
});

std::optional<std::string> read_stream_name(const Fields& in) {
  const auto name = in.optional_string("StreamName", stream_name_length);
  if (name && !has_plain_characters(*name)) in.violate("StreamName", wording::must_be_plain_name());
  return std::optional<std::string>(name);
}

std::size_t read_page_size(const Fields& in, std::string_view member, std::int64_t most) {
  return static_cast<std::size_t>(
      std::min(in.optional_integer(member, page_size).value_or(most), most));
}

// Up to `limit` of the shards that follow `after`, and whether there are more.
std::pair<std::vector<KinesisShard>, bool> shards_after(const KinesisStream& stream,
                                                        std::string_view after, std::size_t limit) {
  std::vector<KinesisShard> shards = stream.shards();
  std::erase_if(shards, [&](const KinesisShard& shard) { return shard.id <= after; });
  const bool has_more = shards.size() > limit;
  if (has_more) shards.resize(limit);
  return {std::move(shards), has_more};
}

void write_shards(JsonWriter& out, const std::vector<KinesisShard>& shards) {
  out.array("Shards", [&] {
    for (const KinesisShard& shard : shards) {
      out.object([&] {
        out.string("ShardId", shard.id);
        out.object("HashKeyRange", [&] {
          out.string("StartingHashKey", shard.first_hash);
          out.string("EndingHashKey", shard.last_hash);
        });
        out.object("SequenceNumberRange",
                   [&] { out.string("StartingSequenceNumber", shard.starting_sequence_number); });
      });
    }
  });
}

void write_stream_summary(JsonWriter& out, const KinesisStream& stream) {
  out.string("StreamName", stream.arn.name);
  out.string("StreamARN", stream.arn.text());
  out.string("StreamStatus", table_statuses.name_of(stream.status));
  out.object("StreamModeDetails", [&] {
    out.string("StreamMode", on_demand_modes.name_of(stream.settings.is_on_demand));
  });
  out.timestamp("StreamCreationTimestamp", stream.created_at);
}

void write_stream_details(JsonWriter& out, const KinesisStream& stream) {
  write_stream_summary(out, stream);
  out.integer("RetentionPeriodHours", stream.settings.retention_hours);
  out.raw("EnhancedMonitoring", R"([{"ShardLevelMetrics":[]}])");
  out.string("EncryptionType", "NONE");
}

// AWS lets either operation ask for the present period, and Terraform does.
Answer change_retention(const Fields& in, const Call& call, bool increases) {
  const KinesisArn arn = named_stream(in, call);
  const std::int64_t hours = in.integer("RetentionPeriodHours");
  call.engine().kinesis().change(arn, [&](KinesisSettings& settings) {
    if (hours < 24 || hours > 8760) throw says::retention_out_of_range(hours);
    if (increases ? hours < settings.retention_hours : hours > settings.retention_hours) {
      throw says::retention_goes_other_way(hours, arn.name, increases ? "shorter" : "longer",
                                           settings.retention_hours);
    }
    settings.retention_hours = hours;
  });
  return Body();
}

std::string_view read_shard_filter(const Fields& in) {
  const std::optional<Fields> filter = in.optional_object("ShardFilter");
  if (!filter) return in.optional_string("ExclusiveStartShardId").value_or("");
  const ShardFilter type = filter->choice("Type", shard_filters);
  const std::string_view needed = type == ShardFilter::AfterShardId ? "ShardId" : "Timestamp";
  if (type != ShardFilter::NeedsNothing && !filter->has(needed)) {
    throw says::needs_member(needed, filter->string("Type"));
  }
  return type == ShardFilter::AfterShardId ? filter->string("ShardId") : "";
}

}  // namespace

KinesisArn named_stream(const Fields& in, const Call& call) {
  const std::optional<std::string> name = read_stream_name(in);
  const auto text = in.optional_string(in.has("ResourceARN") ? "ResourceARN" : "StreamARN",
                                       {.min = 1, .max = 2048});
  if (!text && !name) throw says::unnamed();
  if (!text) return {call.caller(), *name};

  const std::optional<KinesisArn> arn = KinesisArn::parse(*text);
  if (!arn) throw says::bad_arn(*text);
  if (name && name != arn->name) throw says::named_twice(*name, *text);
  if (arn->owner != call.caller() && !call.is_shared())
    throw says::not_found(arn->name, arn->owner.account);
  return {call.caller(), arn->name};
}

Answer create_stream(const Fields& in, const Call& call) {
  in.require("StreamName");
  const KinesisArn arn{call.caller(), read_stream_name(in).value_or("")};
  const auto shards = in.optional_integer("ShardCount", {.min = 1});
  const auto mode = in.optional_object("StreamModeDetails");
  in.optional_choice("RecordDistributionStrategy", distribution_strategies);
  if (in.optional_integer("WarmThroughputMiBps").value_or(0) != 0 ||
      in.optional_integer("MaxRecordSizeInKiB").value_or(1024) != 1024) {
    throw validation_error(
        "Freshet's Kinesis streams have no warm throughput, and records of up to 1,024 KiB");
  }

  KinesisSettings settings{.is_on_demand =
                               mode ? mode->choice("StreamMode", on_demand_modes) : !shards};
  if (shards && settings.is_on_demand) throw says::needless_shard_count();
  if (shards) settings.shards = static_cast<std::size_t>(*shards);
  read_tags_into(settings.tags, in);
  call.engine().kinesis().create(arn, std::move(settings));
  return Body();
}

Answer delete_stream(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  call.engine().kinesis().remove(arn);
  return Body();
}

Answer describe_stream(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  const std::string_view after = in.optional_string("ExclusiveStartShardId").value_or("");
  const std::size_t limit = read_page_size(in, "Limit", 100);
  const KinesisStream stream = call.engine().kinesis().describe(arn);
  return body_of([&](JsonWriter& out) {
    out.object("StreamDescription", [&] {
      const auto [shards, has_more] = shards_after(stream, after, limit);
      write_stream_details(out, stream);
      write_shards(out, shards);
      out.boolean("HasMoreShards", has_more);
    });
  });
}

Answer describe_stream_summary(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  const KinesisStream stream = call.engine().kinesis().describe(arn);
  return body_of([&](JsonWriter& out) {
    out.object("StreamDescriptionSummary", [&] {
      write_stream_details(out, stream);
      out.integer("OpenShardCount", static_cast<std::int64_t>(stream.settings.shards));
      out.integer("ConsumerCount", 0);
      out.integer("MaxRecordSizeInKiB", 1024);
    });
  });
}

// A token is the name of its page's last stream.
Answer list_streams(const Fields& in, const Call& call) {
  const std::string_view member = in.has("NextToken") ? "NextToken" : "ExclusiveStartStreamName";
  const std::string after(in.optional_string(member, stream_name_length).value_or(""));
  const std::size_t limit = read_page_size(in, "Limit", 100);
  std::vector<KinesisStream> streams =
      call.engine().kinesis().list(call.caller(), after, limit + 1);
  const bool has_more = streams.size() > limit;
  if (has_more) streams.pop_back();
  return body_of([&](JsonWriter& out) {
    out.array("StreamNames", [&] {
      for (const KinesisStream& stream : streams) out.string(stream.arn.name);
    });
    out.array("StreamSummaries", [&] {
      for (const KinesisStream& stream : streams)
        out.object([&] { write_stream_summary(out, stream); });
    });
    out.boolean("HasMoreStreams", has_more);
    if (has_more) out.string("NextToken", streams.back().arn.name);
  });
}

// A token is "STREAM/SHARD", since the next page is asked for by nothing else.
Answer list_shards(const Fields& in, const Call& call) {
  KinesisArn arn{call.caller()};
  std::string_view after;
  if (const auto token = in.optional_string("NextToken", {.min = 1, .max = 256})) {
    const std::size_t slash = token->find('/');
    arn.name = token->substr(0, slash);
    if (slash == std::string_view::npos || !has_plain_characters(arn.name))
      throw says::bad_next_token();
    after = token->substr(slash + 1);
  } else {
    arn = named_stream(in, call);
    after = read_shard_filter(in);
  }
  const std::size_t limit = read_page_size(in, "MaxResults", 1000);
  const KinesisStream stream = call.engine().kinesis().describe(arn);
  return body_of([&](JsonWriter& out) {
    const auto [shards, has_more] = shards_after(stream, after, limit);
    write_shards(out, shards);
    if (has_more) out.string("NextToken", fmt::format("{}/{}", arn.name, shards.back().id));
  });
}

// The limits are AWS's default quotas. Nothing here enforces them on an account.
Answer describe_limits(const Fields&, const Call& call) {
  constexpr std::size_t most_counted = 10'000;
  std::int64_t shards = 0;
  std::int64_t on_demand = 0;
  for (const KinesisStream& stream :
       call.engine().kinesis().list(call.caller(), "", most_counted)) {
    shards += stream.settings.is_on_demand ? 0 : static_cast<std::int64_t>(stream.settings.shards);
    on_demand += stream.settings.is_on_demand ? 1 : 0;
  }
  return body_of([&](JsonWriter& out) {
    out.integer("ShardLimit", 20'000);
    out.integer("OpenShardCount", shards);
    out.integer("OnDemandStreamCountLimit", 50);
    out.integer("OnDemandStreamCount", on_demand);
  });
}

Answer increase_retention(const Fields& in, const Call& call) {
  return change_retention(in, call, true);
}

Answer decrease_retention(const Fields& in, const Call& call) {
  return change_retention(in, call, false);
}

}  // namespace freshet::api::kinesis

#include "api/kinesis/operations.hpp"
#include "api/protocol/faults.hpp"
#include "api/streams/iterator_fields.hpp"
#include "engine/engine.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::api::kinesis {

namespace {

constexpr std::size_t max_record_bytes = std::size_t{1} << 20;
constexpr std::size_t max_put_megabytes = 10;

bool is_dry_run(const Fields& in) { return in.optional_boolean("DryRun").value_or(false); }

engine::KinesisPut read_put(const Fields& in) {
  engine::KinesisPut put{std::string(in.string("PartitionKey", {.min = 1, .max = 256})),
                         std::optional<std::string>(in.optional_string("ExplicitHashKey"))};
  std::optional<Bytes> data = from_base64(in.string("Data"));
  if (!data) throw ApiError(ErrorCode::Serialization, "Data is not base64");
  if (data->size() + put.partition_key.size() > max_record_bytes) {
    throw wording::kinesis::records_too_large(max_record_bytes >> 20);
  }
  put.data = *std::move(data);
  return put;
}

void write_receipt(JsonWriter& out, const engine::KinesisReceipt& receipt) {
  out.string("ShardId", receipt.shard_id);
  out.string("SequenceNumber", receipt.sequence_number);
}

void write_kinesis_record(JsonWriter& out, const engine::KinesisRecord& record) {
  out.string("SequenceNumber", record.sequence_number);
  out.timestamp("ApproximateArrivalTimestamp", record.arrived_at);
  out.string("Data", to_base64(record.data));
  out.string("PartitionKey", record.partition_key);
}

}  // namespace

Answer put_record(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  std::vector puts{read_put(in)};
  const bool is_dry = is_dry_run(in);
  const auto receipts = call.engine().kinesis().put(arn, std::move(puts), is_dry);
  return body_of([&](JsonWriter& out) { write_receipt(out, receipts.front()); });
}

Answer put_records(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  std::vector<engine::KinesisPut> puts;
  std::size_t bytes = 0;
  for (const Fields& record : in.objects("Records", {.min = 1, .max = 500})) {
    const engine::KinesisPut& put = puts.emplace_back(read_put(record));
    bytes += put.data.size() + put.partition_key.size();
  }
  if (bytes > max_put_megabytes << 20) throw wording::kinesis::records_too_large(max_put_megabytes);

  const std::size_t failed =
      call.fault() == nullptr ? 0 : std::min(call.fault()->unprocessed, puts.size());
  puts.resize(puts.size() - failed);
  const bool is_dry = is_dry_run(in);
  const auto receipts = call.engine().kinesis().put(arn, std::move(puts), is_dry);
  return body_of([&](JsonWriter& out) {
    out.integer("FailedRecordCount", static_cast<std::int64_t>(failed));
    out.array("Records", [&] {
      for (const auto& receipt : receipts) out.object([&] { write_receipt(out, receipt); });
      for (std::size_t i = 0; i < failed; ++i) {
        out.object([&] {
          out.string("ErrorCode", name_of(ErrorCode::ProvisionedThroughputExceeded));
          out.string("ErrorMessage", wording::kinesis::rate_exceeded(arn.name, arn.owner.account));
        });
      }
    });
  });
}

Answer get_shard_iterator(const Fields& in, const Call& call) {
  const engine::KinesisIteratorRequest request{
      .stream = named_stream(in, call),
      .shard_id = std::string(in.string("ShardId", {.min = 1, .max = 128})),
      .type = in.choice("ShardIteratorType", iterator_types),
      .sequence_number = std::string(in.optional_string("StartingSequenceNumber").value_or("")),
      .timestamp = read_timestamp(in)};
  const bool needs_nothing =
      request.type == IteratorType::TrimHorizon || request.type == IteratorType::Latest;
  const std::string_view needed =
      request.type == IteratorType::AtTimestamp ? "Timestamp" : "StartingSequenceNumber";
  if (!needs_nothing && !in.has(needed)) {
    throw wording::kinesis::needs_member(needed, iterator_types.name_of(request.type));
  }

  const std::string iterator = call.engine().kinesis().iterator(request);
  if (is_dry_run(in)) throw wording::kinesis::dry_run();
  return body_of([&](JsonWriter& out) { out.string("ShardIterator", iterator); });
}

Answer get_records(const Fields& in, const Call& call) {
  const std::string_view iterator = in.string("ShardIterator", {.min = 1, .max = 512});
  auto limit = static_cast<std::size_t>(
      in.optional_integer("Limit", {.min = 1, .max = 10'000}).value_or(10'000));
  if (!call.is_observer() && call.faults().take_empty_page(call.caller().account, in.json()))
    limit = 0;

  const engine::KinesisPage page =
      call.engine().kinesis().records(call.caller(), iterator, limit, call.is_observer());
  if (is_dry_run(in)) throw wording::kinesis::dry_run();
  Body answer = body_of([&](JsonWriter& out) {
    out.string("NextShardIterator", page.next_iterator);
    out.integer("MillisBehindLatest",
                std::chrono::floor<std::chrono::milliseconds>(page.behind).count());
    out.array("Records", [&] {
      for (const auto& record : page.records)
        out.object([&] { write_kinesis_record(out, record); });
    });
  });
  if (page.is_withheld) answer.fault = "EmptyPages";
  return answer;
}

}  // namespace freshet::api::kinesis

#include "client/trigger/lambda_event.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/codec.hpp"
#include "client/consumer/kinesis_source.hpp"
#include "client/consumer/shard_cursor.hpp"
#include "client/trigger/invocation.hpp"
#include "model/arn.hpp"

namespace freshet::client {
namespace {

std::string to_the_second(Instant instant) { return format_timestamp(instant).substr(0, 19) + 'Z'; }

// There is no real function, but readers of these reports expect a well-formed ARN.
std::string function_arn(std::string_view stream_arn, const std::string& name) {
  const Namespace owner = owner_of_stream(stream_arn).value_or(Namespace());
  return "arn:aws:lambda:" + owner.region + ':' + owner.account + ":function:" + name;
}

}  // namespace

Json lambda_record(Json record, std::string_view stream_arn) {
  // GetRecords spells the time 1.793723928E9, which typed handlers cannot read as an integer.
  const Instant created = creation_time_of(record);
  record["dynamodb"]["ApproximateCreationDateTime"] = micros_of(created) / 1'000'000;
  if (const Json* identity = find_at(record, {"userIdentity"})) {
    record["userIdentity"] = {{"principalId", text_at(*identity, {"PrincipalId"})},
                              {"type", text_at(*identity, {"Type"})}};
  }
  record["eventSourceARN"] = stream_arn;
  return record;
}

Json lambda_kinesis_record(const Json& record, std::string_view stream_arn,
                           std::string_view shard_id) {
  const KinesisArn arn = KinesisArn::parse(plain_arn(stream_arn)).value_or(KinesisArn());
  const std::string sequence_number = sequence_number_of(record);
  return {
      {"kinesis",
       {{"kinesisSchemaVersion", "1.0"},
        {"partitionKey", text_at(record, {"PartitionKey"})},
        {"sequenceNumber", sequence_number},
        {"data", text_at(record, {"Data"})},
        {"approximateArrivalTimestamp", require_at(record, {"ApproximateArrivalTimestamp"})}}},
      {"eventSource", "aws:kinesis"},
      {"eventVersion", "1.0"},
      {"eventID", fmt::format("{}:{}", shard_id, sequence_number)},
      {"eventName", "aws:kinesis:record"},
      {"invokeIdentityArn", fmt::format("arn:aws:iam::{}:role/freshet-trigger", arn.owner.account)},
      {"awsRegion", arn.owner.region},
      {"eventSourceARN", arn.text()}};
}

Json filterable_kinesis_record(const Json& record) {
  Json filterable{{"partitionKey", text_at(record, {"PartitionKey"})}};
  if (auto data = parse_json(from_base64(text_at(record, {"Data"})).value_or("")))
    filterable["data"] = *std::move(data);
  return filterable;
}

std::string lambda_event(std::span<const Record> records) {
  std::vector<std::string_view> texts;
  for (const Record& record : records) texts.emplace_back(record.text);
  return fmt::format(R"({{"Records":[{}]}})", fmt::join(texts, ","));
}

std::string failure_report(const Batch& batch, const Loss& loss, const std::string& function_name,
                           Instant now) {
  const Record& first = batch.records.front();
  const Record& last = batch.records.back();
  return json_text({
      {"requestContext",
       {{"requestId", new_request_id()},
        {"functionArn", function_arn(batch.stream_arn, function_name)},
        {"condition", loss.condition},
        {"approximateInvokeCount", loss.invocations}}},
      {"responseContext",
       {{"statusCode", 200}, {"executedVersion", "$LATEST"}, {"functionError", "Unhandled"}}},
      {"version", "1.0"},
      {"timestamp", format_timestamp(now) + 'Z'},
      {is_kinesis_source(batch.stream_arn) ? "KinesisBatchInfo" : "DDBStreamBatchInfo",
       {{"shardId", batch.shard_id},
        {"startSequenceNumber", first.sequence_number},
        {"endSequenceNumber", last.sequence_number},
        {"approximateArrivalOfFirstRecord", to_the_second(first.created)},
        {"approximateArrivalOfLastRecord", to_the_second(last.created)},
        {"batchSize", batch.records.size()},
        {"streamArn", plain_arn(batch.stream_arn)}}},
      {"payload", lambda_event(batch.records)},
  });
}

}  // namespace freshet::client

// As with tables, the answer says that a change is under way, though it may be done.

#include "api/protocol/names.hpp"
#include "api/tables/operations.hpp"
#include "engine/engine.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::api {

namespace {

using engine::DestinationRequest;
using engine::DestinationStatus;

constexpr std::string_view precision_member = "ApproximateCreationDateTimePrecision";
constexpr std::string_view enable_configuration = "EnableKinesisStreamingConfiguration";
constexpr std::string_view update_configuration = "UpdateKinesisStreamingConfiguration";

DestinationRequest read_destination(const Fields& in, const Call& call,
                                    std::string_view configuration) {
  DestinationRequest request{
      .table = named_table(in, call.caller()),
      .stream_arn = std::string(in.string("StreamArn", {.min = 37, .max = 1024}))};
  const std::optional<KinesisArn> arn = KinesisArn::parse(request.stream_arn);
  if (arn && (call.is_shared() || arn->owner == call.caller()))
    request.stream = {call.caller(), arn->name};
  if (const auto settings = in.optional_object(configuration)) {
    request.precision = settings->optional_choice(precision_member, engine::time_precisions);
  }
  return request;
}

void write_precision(JsonWriter& out, std::optional<engine::TimePrecision> precision) {
  if (precision) out.string(precision_member, engine::time_precisions.name_of(*precision));
}

Body echo_of(const DestinationRequest& request, DestinationStatus status,
             std::string_view configuration) {
  return body_of([&](JsonWriter& out) {
    out.string("TableName", request.table.table.text());
    out.string("StreamArn", request.stream_arn);
    out.string("DestinationStatus", engine::destination_statuses.name_of(status));
    if (!configuration.empty())
      out.object(configuration, [&] { write_precision(out, request.precision); });
  });
}

void write_destination(JsonWriter& out, const engine::Destination& destination, Instant now) {
  const DestinationStatus status = destination.status_at(now);
  out.string("StreamArn", destination.stream_arn);
  out.string("DestinationStatus", engine::destination_statuses.name_of(status));
  if (status == DestinationStatus::EnableFailed) {
    out.string("DestinationStatusDescription",
               "The Kinesis stream does not exist in the table's account and region");
  }
  write_precision(out, destination.precision);
}

}  // namespace

Answer enable_kinesis_streaming_destination(const Fields& in, const Call& call) {
  const DestinationRequest request = read_destination(in, call, enable_configuration);
  call.engine().kinesis().enable_destination(request);
  return echo_of(request, DestinationStatus::Enabling, enable_configuration);
}

Answer update_kinesis_streaming_destination(const Fields& in, const Call& call) {
  const DestinationRequest request = read_destination(in, call, update_configuration);
  if (!request.precision) throw wording::kinesis::empty_destination_update();
  call.engine().kinesis().update_destination(request);
  return echo_of(request, DestinationStatus::Updating, update_configuration);
}

Answer disable_kinesis_streaming_destination(const Fields& in, const Call& call) {
  const DestinationRequest request = read_destination(in, call, enable_configuration);
  call.engine().kinesis().disable_destination(request);
  return echo_of(request, DestinationStatus::Disabling, "");
}

Answer describe_kinesis_streaming_destination(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  const engine::TableDescription table = call.engine().catalog().describe_table(arn);
  return body_of([&](JsonWriter& out) {
    out.string("TableName", arn.table.text());
    out.array("KinesisDataStreamDestinations", [&] {
      for (const engine::Destination& destination : table.destinations) {
        out.object([&] { write_destination(out, destination, table.now); });
      }
    });
  });
}

}  // namespace freshet::api

#include "client/trigger/lambda_event.hpp"

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "base/json_writer.hpp"
#include "client/consumer/shard_cursor.hpp"
#include "client/sdk/json_path.hpp"
#include "model/arn.hpp"

namespace freshet::client {
namespace {

void write_change(JsonView record, JsonWriter& out) {
  for (const JsonView member : require_at(record, {"dynamodb"})) {
    if (member.key() == "ApproximateCreationDateTime") {
      // GetRecords spells it 1.793723928E9, which typed handlers cannot read as an integer.
      out.integer(member.key(), micros_of(creation_time_of(record)) / 1'000'000);
    } else {
      out.key(member.key()).copy(member);
    }
  }
}

std::string to_the_second(Instant instant) { return format_timestamp(instant).substr(0, 19) + 'Z'; }

// There is no real function, but readers of these reports expect a well-formed ARN.
std::string function_arn(std::string_view stream_arn) {
  const Namespace owner = StreamArn::parse(stream_arn).value_or(StreamArn()).owner;
  return "arn:aws:lambda:" + owner.region + ':' + owner.account + ":function:freshet-trigger";
}

}  // namespace

std::string lambda_record(JsonView record, std::string_view stream_arn) {
  return json_object([&](JsonWriter& out) {
    for (const JsonView member : record) {
      if (member.key() == "dynamodb") {
        out.object("dynamodb", [&] { write_change(record, out); });
      } else if (member.key() == "userIdentity") {
        out.object("userIdentity", [&] {
          out.string("principalId", text_at(member, {"PrincipalId"}));
          out.string("type", text_at(member, {"Type"}));
        });
      } else {
        out.key(member.key()).copy(member);
      }
    }
    out.string("eventSourceARN", stream_arn);
  });
}

std::string lambda_event(std::span<const Record> records) {
  return json_object([&](JsonWriter& out) {
    out.array("Records", [&] {
      for (const Record& record : records) out.raw(record.text);
    });
  });
}

std::string failure_report(const Batch& batch, int invocations, Instant now) {
  return json_object([&](JsonWriter& out) {
    out.object("requestContext", [&] {
      out.string("requestId", to_string(boost::uuids::random_generator()()));
      out.string("functionArn", function_arn(batch.stream_arn));
      out.string("condition", "RetryAttemptsExhausted");
      out.integer("approximateInvokeCount", invocations);
    });
    out.object("responseContext", [&] {
      out.integer("statusCode", 200);
      out.string("executedVersion", "$LATEST");
      out.string("functionError", "Unhandled");
    });
    out.string("version", "1.0");
    out.string("timestamp", format_timestamp(now) + 'Z');
    out.object("DDBStreamBatchInfo", [&] {
      out.string("shardId", batch.shard_id);
      out.string("startSequenceNumber", batch.records.front().sequence_number);
      out.string("endSequenceNumber", batch.records.back().sequence_number);
      out.string("approximateArrivalOfFirstRecord", to_the_second(batch.records.front().created));
      out.string("approximateArrivalOfLastRecord", to_the_second(batch.records.back().created));
      out.integer("batchSize", std::ssize(batch.records));
      out.string("streamArn", batch.stream_arn);
    });
    out.string("payload", lambda_event(batch.records));
  });
}

}  // namespace freshet::client

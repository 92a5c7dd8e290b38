#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "client/consumer/sink.hpp"
#include "client/sdk/json.hpp"

namespace freshet::client {

// A record from GetRecords, as Lambda passes it to a function.
Json lambda_record(Json record, std::string_view stream_arn);
// The same for a record from Kinesis.
Json lambda_kinesis_record(const Json& record, std::string_view stream_arn,
                           std::string_view shard_id);

// What a filter sees of that record. Its `data` is absent unless it is JSON.
Json filterable_kinesis_record(const Json& record);

// The event for a batch. Each record's text must be the JSON of a lambda_record().
std::string lambda_event(std::span<const Record> records);

// Why some records were given up.
struct Loss {
  // Lambda's word for the cause.
  std::string_view condition;
  int invocations;
};

// What Lambda sends to an S3 on-failure destination about a batch that it gave up on.
std::string failure_report(const Batch& batch, const Loss& loss, const std::string& function_name,
                           Instant now);

}  // namespace freshet::client

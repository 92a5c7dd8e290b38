#pragma once

#include <span>
#include <string>
#include <string_view>

#include "client/consumer/sink.hpp"

namespace freshet::client {

// A record from GetRecords, as Lambda passes it to a function.
std::string lambda_record(JsonView record, std::string_view stream_arn);
// Takes records whose text is from lambda_record().
std::string lambda_event(std::span<const Record>);

// What Lambda sends to an S3 on-failure destination about a batch that it gave up on.
std::string failure_report(const Batch&, int invocations, Instant now);

}  // namespace freshet::client

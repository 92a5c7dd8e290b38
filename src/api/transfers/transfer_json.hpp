#pragma once

#include <functional>
#include <optional>
#include <string>

#include "api/protocol/operation.hpp"
#include "engine/transfers/transfers.hpp"

// What the descriptions of exports, imports and bulk operations have in common.
namespace freshet::api {

// The members {subject}Arn and {subject}Status.
void write_arn_and_status(JsonWriter& out, std::string_view subject,
                          const engine::Transfer& transfer);
// StartTime, and EndTime if it has ended.
void write_times(JsonWriter& out, const engine::Transfer& transfer);
// ClientToken, FailureCode and FailureMessage, as far as it has them.
void write_token_and_failure(JsonWriter& out, const engine::Transfer& transfer);
// The members that read_client_request() was told to keep, as they were sent.
void write_echoed(JsonWriter& out, const engine::Transfer& transfer);

// A list named `member`, with a NextToken if more follow.
Body page_of(const engine::TransferPage& page, std::string_view member,
             const std::function<void(JsonWriter&, const engine::Transfer&)>& write_summary);
// Nullopt unless page_of() made the token.
std::optional<std::string> id_in_next_token(std::string_view token);

}  // namespace freshet::api

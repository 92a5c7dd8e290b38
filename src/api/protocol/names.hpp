#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "api/protocol/fields.hpp"
#include "model/arn.hpp"

namespace freshet::api {

// The table that TableName names, by name or by ARN. A bad one throws at once, since AWS then
// looks no further; so does the ARN of a table that is not the caller's.
TableName table_name(const Fields& in, const Namespace& caller);

// The same for a key of the map `member`, such as RequestItems.
TableName table_name_in_key(const Fields& in, const Namespace& caller, std::string_view member,
                            std::string_view key);

// The ARN of the caller's table that TableName names.
TableArn named_table(const Fields& in, const Namespace& caller);
// The caller's table that ResourceArn names.
TableArn resource_table(const Fields& in, const Namespace& caller);

// A malformed ARN throws at once, so read this after the other fields. The ARN's owner is not
// checked.
StreamArn stream_arn(const Fields& in, std::string_view member);
std::optional<ShardId> optional_shard_id(const Fields& in, std::string_view member);

// A member that must pass is_plain_name(), such as IndexName.
std::string plain_name(const Fields& in, std::string_view member);
std::optional<std::string> optional_plain_name(const Fields& in, std::string_view member);

}  // namespace freshet::api

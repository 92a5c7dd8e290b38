#pragma once

#include "model/wording/message.hpp"

// The constraints on a request's members, its JSON, and the names of resources.
namespace freshet::wording {

// Broken constraints.
inline constexpr auto errors_detected = Phrase<"{} validation error{} detected: {}">();
inline constexpr auto violation = Phrase<"Value {}at '{}' failed to satisfy constraint: {}">();
inline constexpr auto must_be_present = Phrase<"Member must not be null">();
inline constexpr auto must_be_listed = Phrase<"Member must satisfy enum value set: [{}]">();
inline constexpr auto must_be_bounded = Phrase<"Member must have {} {} than or equal to {}">();
inline constexpr auto must_have_members =
    Phrase<"Member must have length greater than or equal to 1">();
inline constexpr auto each_must_be_bounded = Phrase<
    "Member must satisfy constraint: [Member must have length less than or equal to {}, Member "
    "must have length greater than or equal to {}]">();
inline constexpr auto map_keys_must_be_names = Phrase<
    "Map keys must satisfy constraint: [Member must have length less than or equal to {}, Member "
    "must have length greater than or equal to {}, {}]">();
inline constexpr auto map_values_must_be_bounded = Phrase<
    "Map value must satisfy constraint: [Member must have length less than or equal to {}, Member "
    "must have length greater than or equal to 1]">();
inline constexpr auto must_match = Phrase<"Member must satisfy regular expression pattern: {}">();
inline constexpr auto must_be_plain_name =
    Phrase<"Member must satisfy regular expression pattern: [a-zA-Z0-9_.-]+">();

// JSON of the wrong shape.
inline constexpr auto unexpected_list =
    Error<ErrorCode::Serialization, "Start of list found where not expected">();
inline constexpr auto unexpected_structure =
    Error<ErrorCode::Serialization, "Start of structure or map found where not expected">();
inline constexpr auto inconvertible_token = Phrase<"{}_VALUE cannot be converted to {}">();
inline constexpr auto integer_out_of_range =
    Error<ErrorCode::Serialization, "NUMBER_VALUE is out of range for an integer">();
inline constexpr auto unexpected_field_type = Phrase<"Unexpected field type">();
inline constexpr auto unexpected_json_token =
    Error<ErrorCode::Serialization, "Unexpected token received from parser">();
inline constexpr auto bytes_must_be_base64 =
    Phrase<"only base-64-encoded strings are convertible to bytes">();
inline constexpr auto bad_base64_character =
    Error<ErrorCode::Serialization, "Invalid Base64 character">();
inline constexpr auto bad_base64_length =
    Error<ErrorCode::Serialization,
          "Base64 encoded length is expected a multiple of 4 bytes but found: {}">();

// Names and ARNs.
inline constexpr auto table_name_required =
    Refusal<"The parameter 'TableName' is required but was not present in the request">();
inline constexpr auto bad_table_arn = Refusal<"Invalid TableArn: {}">();
inline constexpr auto bad_stream_arn = Refusal<"Invalid StreamArn">();
inline constexpr auto other_account =
    Error<ErrorCode::AccessDenied, "Account {} is not authorized to access resource: {}">();
inline constexpr auto other_region = Invalid<"Invalid AWS region in '{}'">();
inline constexpr auto bad_next_token = Refusal<"Invalid NextToken">();

}  // namespace freshet::wording

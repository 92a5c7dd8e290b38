#include "client/consumer/kinesis_source.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/codec.hpp"
#include "model/arn.hpp"

namespace freshet::client {

namespace {

std::string dated_arn(const Json& stream) {
  return text_at(stream, {"StreamARN"}) + '@' + text_at(stream, {"StreamCreationTimestamp"});
}

void decode_once(Json& text) {
  if (text.is_string()) text = from_base64(text_at(text)).value_or("");
}

// An attribute may be named B too, but its value is then an object.
void decode_binaries_once(Json& json) {
  if (!json.is_structured()) return;
  for (const auto& member : json.items()) {
    Json& value = member.value();
    if (member.key() == "B") decode_once(value);
    if (member.key() == "BS" && value.is_array()) std::ranges::for_each(value, decode_once);
    decode_binaries_once(value);
  }
}

}  // namespace

bool is_kinesis_source(std::string_view text) {
  return text.starts_with(kinesis_prefix) || KinesisArn::parse(plain_arn(text));
}

std::string_view plain_arn(std::string_view stream_arn) {
  return stream_arn.substr(0, stream_arn.find('@'));
}

std::optional<Namespace> owner_of_stream(std::string_view stream_arn) {
  if (const auto arn = KinesisArn::parse(plain_arn(stream_arn))) return arn->owner;
  if (const auto arn = StreamArn::parse(stream_arn)) return arn->owner;
  return std::nullopt;
}

std::string current_kinesis_stream(ApiClient& api, std::string_view source) try {
  const Json answer = api.call_kinesis("DescribeStreamSummary",
                                       {{"StreamName", source.substr(kinesis_prefix.size())}});
  const Json& stream = require_at(answer, {"StreamDescriptionSummary"});
  const std::string status = text_at(stream, {"StreamStatus"});
  return status == "CREATING" || status == "DELETING" ? "" : dated_arn(stream);
} catch (const CallError& error) {
  if (!error.is(ErrorCode::ResourceNotFound)) throw;
  return "";
}

std::optional<Json> kinesis_shards(ApiClient& api, std::string_view stream_arn) {
  Json shards = Json::array();
  Json request{{"StreamARN", plain_arn(stream_arn)}};
  while (true) {
    const Json answer = api.call_kinesis("DescribeStream", request);
    const Json& stream = require_at(answer, {"StreamDescription"});
    if (dated_arn(stream) != stream_arn) return std::nullopt;
    const Json& page = require_at(stream, {"Shards"});
    for (const Json& shard : page) shards.push_back(shard);
    if (text_at(stream, {"HasMoreShards"}) != "true" || page.empty())
      return std::make_optional(shards);
    request["ExclusiveStartShardId"] = text_at(page.back(), {"ShardId"});
  }
}

std::optional<Json> change_in(const Json& record) {
  std::optional<Json> change = parse_json(from_base64(text_at(record, {"Data"})).value_or(""));
  if (!change || text_at(*change, {"eventSource"}) != "aws:dynamodb") return std::nullopt;
  const Json* keys = find_at(*change, {"dynamodb", "Keys"});
  if (keys == nullptr || !keys->is_object()) return std::nullopt;
  Json& details = (*change)["dynamodb"];
  decode_binaries_once(details);
  details["ApproximateCreationDateTime"] = require_at(record, {"ApproximateArrivalTimestamp"});
  return change;
}

}  // namespace freshet::client

#include "project/apply/kinesis_streams.hpp"

#include <fmt/format.h>

#include "client/waiting.hpp"
#include "project/apply/shapes.hpp"
#include "project/apply/steps.hpp"

namespace freshet::project {

namespace {

using client::Json;
using client::text_at;

// Waits until the stream is ACTIVE or gone.
std::optional<Json> settled_stream(client::ApiClient& api, const std::string& name,
                                   const std::stop_token& stop) try {
  for (;; client::pause(std::chrono::milliseconds(20), stop)) {
    const Json answer = api.call_kinesis("DescribeStreamSummary", {{"StreamName", name}});
    const Json& stream = client::require_at(answer, {"StreamDescriptionSummary"});
    if (text_at(stream, {"StreamStatus"}) == "ACTIVE") return std::make_optional(stream);
  }
} catch (const client::CallError& error) {
  if (!error.is(ErrorCode::ResourceNotFound)) throw;
  return std::nullopt;
}

std::vector<Step> steps_for_stream(client::ApiClient& api, const Json& live,
                                   const DeclaredStream& stream) {
  std::vector<Step> steps;
  const auto add = [&](std::string operation, const char* member, const Json& value,
                       std::string purpose) {
    steps.push_back(
        {std::move(operation), {{"StreamName", stream.name}, {member, value}}, std::move(purpose)});
  };
  if (const Json& hours = live["RetentionPeriodHours"]; hours != stream.retention_hours) {
    add(hours < stream.retention_hours ? "IncreaseStreamRetentionPeriod"
                                       : "DecreaseStreamRetentionPeriod",
        "RetentionPeriodHours", stream.retention_hours,
        fmt::format("keep records for {} hours", stream.retention_hours));
  }

  const Json listed = api.call_kinesis("ListTagsForStream", {{"StreamName", stream.name}});
  std::map<std::string, std::string> left =
      by_name(client::list_in(listed, "Tags"), "Key", "Value");
  const Json wanted = stream.request.value("Tags", Json::object());
  for (const auto& tag : wanted.items()) {
    const auto old = left.extract(tag.key());
    if (old && old.mapped() == text_at(tag.value())) continue;
    add("AddTagsToStream", "Tags", Json::object({{tag.key(), tag.value()}}),
        "tag it with " + tag.key());
  }
  for (const auto& tag : left)
    add("RemoveTagsFromStream", "TagKeys", Json::array({tag.first}), "remove the tag " + tag.first);
  return steps;
}

}  // namespace

TableChange change_for_stream(client::ApiClient& api, const DeclaredStream& stream,
                              const std::stop_token& stop) {
  const std::optional<Json> live = settled_stream(api, stream.name, stop);
  if (!live) return {Verdict::Create};
  TableChange change = update_by(steps_for_stream(api, *live, stream));
  const std::string shards = text_at(*live, {"OpenShardCount"});
  if (const std::string wanted = text_at(stream.request, {"ShardCount"});
      !wanted.empty() && wanted != shards) {
    change.warnings.push_back(fmt::format(
        "it keeps its {} shards; to get {}, delete it and apply again", shards, wanted));
  }
  return change;
}

bool apply_stream(client::ApiClient& api, const DeclaredStream& stream,
                  const std::stop_token& stop) {
  std::optional<Json> live = settled_stream(api, stream.name, stop);
  const bool is_new = !live;
  while (!live) {
    api.call_kinesis("CreateStream", stream.request);
    live = settled_stream(api, stream.name, stop);
  }
  for (const Step& step : steps_for_stream(api, *live, stream))
    api.call_kinesis(step.operation, step.request);
  return is_new;
}

}  // namespace freshet::project

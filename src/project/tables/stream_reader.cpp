#include "project/tables/stream_reader.hpp"

#include <fmt/format.h>

#include "project/tables/properties.hpp"
#include "project/template/workspace.hpp"

namespace freshet::project {

std::optional<DeclaredStream> read_kinesis_stream(const Resource& resource, Scope& scope) try {
  resource.require_condition();
  Properties from(resource.properties(), resource.logical_id, scope.workspace());
  from["Name"];
  DeclaredStream stream{scope.kinesis_name(resource.logical_id).text(), resource.logical_id,
                        resource.body.origin()};
  client::Json& request = stream.request;
  request["StreamName"] = stream.name;

  const Value shards = from["ShardCount"];
  const std::string mode = from.map("StreamModeDetails")["StreamMode"].optional_text().value_or(
      shards ? "PROVISIONED" : "ON_DEMAND");
  request["StreamModeDetails"]["StreamMode"] = mode;
  from.if_known("ShardCount", [&] {
    if (shards && mode == "PROVISIONED") request["ShardCount"] = *shards.integer();
  });
  from.if_known("RetentionPeriodHours", [&] {
    stream.retention_hours =
        from["RetentionPeriodHours"].integer().value_or(stream.retention_hours);
  });
  from.if_known("Tags", [&] {
    for (const Value& tag : from["Tags"].items()) {
      const std::string value = tag["Value"].optional_text().value_or("");
      request["Tags"][tag["Key"].text()] = value;
    }
  });
  from.ignore("StreamEncryption", "Freshet encrypts nothing");
  from.warn_of_unread();
  return stream;
} catch (const ValueError& error) {
  scope.workspace().warn(error.unknown().origin,
                         fmt::format("the Kinesis stream {} is not made: {}", resource.logical_id,
                                     error.unknown().explanation()));
  return std::nullopt;
}

}  // namespace freshet::project

#include "api/kinesis/operations.hpp"
#include "base/unicode.hpp"
#include "engine/engine.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::api::kinesis {

namespace {

constexpr std::size_t max_stream_tags = 50;

}  // namespace

void read_tags_into(engine::Tags& tags, const Fields& in) {
  const std::optional<JsonView> given = in.optional_map("Tags");
  if (!given) return;
  for (const JsonView tag : *given) {
    expect_kind(tag, JsonKind::String);
    in.bound_length("Tags", character_count(tag.key()), {.min = 1, .max = 128});
    in.bound_length("Tags", character_count(tag.text()), {.max = 256});
    in.check();
    tags[std::string(tag.key())] = tag.text();
    if (tags.size() > max_stream_tags) throw wording::kinesis::too_many_tags(max_stream_tags);
  }
}

Answer add_tags(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  in.require("Tags");
  call.engine().kinesis().change(
      arn, [&](engine::KinesisSettings& settings) { read_tags_into(settings.tags, in); });
  return Body();
}

Answer remove_tags(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  const std::vector<std::string_view> keys =
      in.strings("TagKeys", {.min = 1, .max = 50}, {.min = 1, .max = 128});
  call.engine().kinesis().change(arn, [&](engine::KinesisSettings& settings) {
    for (const std::string_view key : keys) settings.tags.erase(std::string(key));
  });
  return Body();
}

Answer list_tags(const Fields& in, const Call& call) {
  const KinesisArn arn = named_stream(in, call);
  const std::string after(in.optional_string("ExclusiveStartTagKey").value_or(""));
  std::int64_t room = in.optional_integer("Limit", {.min = 1, .max = 50}).value_or(max_stream_tags);
  const engine::Tags tags = call.engine().kinesis().describe(arn).settings.tags;
  return body_of([&](JsonWriter& out) {
    auto tag = tags.upper_bound(after);
    out.array("Tags", [&] {
      for (; tag != tags.end() && room != 0; ++tag, --room) {
        out.object([&] {
          out.string("Key", tag->first);
          out.string("Value", tag->second);
        });
      }
    });
    if (!in.has("ResourceARN")) out.boolean("HasMoreTags", tag != tags.end());
  });
}

}  // namespace freshet::api::kinesis

#include "client/consumer/checkpoint.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/ascii.hpp"
#include "base/json_writer.hpp"
#include "base/printable.hpp"
#include "client/sdk/json_path.hpp"
#include "model/arn.hpp"

namespace freshet::client {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::string_view unread = "unread";
constexpr std::string_view finished = "finished";

JsonView member_of(JsonView root, std::string_view name, JsonKind kind) {
  const auto member = root.find(name);
  if (member && member->is(kind)) return *member;
  throw std::runtime_error(fmt::format("its \"{}\" is missing or of the wrong type", name));
}

std::int64_t integer_of(JsonView root, std::string_view name) {
  if (const auto value = member_of(root, name, JsonKind::Number).integer()) return *value;
  throw std::runtime_error(fmt::format("its \"{}\" is not a whole number", name));
}

ShardProgress progress_in(JsonView shard) {
  const std::string_view text = shard.is(JsonKind::String) ? shard.text() : "";
  if (text == unread || text == finished) return {.finished = text == finished};
  if (!text.empty() && std::ranges::all_of(text, is_digit)) {
    return {.sequence_number = std::string(text)};
  }
  throw std::runtime_error(
      fmt::format(R"(shard {} must have "{}", "{}" or a sequence number in quotes)",
                  printable(shard.key()), unread, finished));
}

std::string_view text_of(const ShardProgress& progress) {
  if (progress.finished) return finished;
  return progress.sequence_number.empty() ? unread : progress.sequence_number;
}

}  // namespace

Checkpoint Checkpoint::parse(std::string_view json) {
  const auto document = parse_if_json(json);
  if (!document) throw std::runtime_error("it is not JSON");
  const JsonView root = document->root();
  if (integer_of(root, "version") != format_version) {
    throw std::runtime_error("another version of Freshet wrote it");
  }
  Checkpoint checkpoint{
      .table = std::string(member_of(root, "table", JsonKind::String).text()),
      .stream_arn = std::string(member_of(root, "stream", JsonKind::String).text()),
      .not_before = integer_of(root, "notBefore")};
  if (!checkpoint.stream_arn.empty()) {
    const auto arn = StreamArn::parse(checkpoint.stream_arn);
    if (!arn || arn->table.text() != checkpoint.table) {
      throw std::runtime_error("its \"stream\" is not the ARN of one of its table's streams");
    }
  }
  for (const JsonView shard : member_of(root, "shards", JsonKind::Object)) {
    checkpoint.shards[std::string(shard.key())] = progress_in(shard);
  }
  return checkpoint;
}

std::string Checkpoint::json() const {
  return json_object([&](JsonWriter& out) {
    out.integer("version", format_version);
    out.string("table", table);
    out.string("stream", stream_arn);
    out.integer("notBefore", not_before);
    out.object("shards", [&] {
      for (const auto& [id, progress] : shards) out.string(id, text_of(progress));
    });
  });
}

}  // namespace freshet::client

#include "client/consumer/checkpoint.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

#include "auth/text_file.hpp"
#include "base/ascii.hpp"
#include "base/printable.hpp"
#include "client/consumer/kinesis_source.hpp"
#include "client/sdk/json.hpp"
#include "model/arn.hpp"

namespace freshet::client {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;
constexpr std::string_view unread = "unread";
constexpr std::string_view finished = "finished";

const Json& member_of(const Json& root, std::string_view name, bool (Json::*has_type)() const) {
  const Json* member = find_at(root, {name});
  if (member != nullptr && (member->*has_type)()) return *member;
  throw std::runtime_error(fmt::format("its \"{}\" is missing or of the wrong type", name));
}

std::int64_t integer_of(const Json& root, std::string_view name) {
  const std::string text = member_of(root, name, &Json::is_number).dump();
  if (const auto value = parse_whole<std::int64_t>(text)) return *value;
  throw std::runtime_error(fmt::format("its \"{}\" is not a whole number", name));
}

ShardProgress progress_in(std::string_view shard_id, const Json& state) {
  const std::string text = state.is_string() ? text_at(state) : "";
  if (text == unread || text == finished) return {.finished = text == finished};
  if (!text.empty() && std::ranges::all_of(text, is_digit)) return {.sequence_number = text};
  throw std::runtime_error(
      fmt::format(R"(shard {} must have "{}", "{}" or a sequence number in quotes)",
                  printable(shard_id), unread, finished));
}

std::string_view text_of(const ShardProgress& progress) {
  if (progress.finished) return finished;
  return progress.sequence_number.empty() ? unread : progress.sequence_number;
}

// Saving renames over the path, which would destroy a link or a device.
std::string replaceable(const std::string& path) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw std::runtime_error("it is not a regular file");
  }
  return fs::weakly_canonical(path);
}

std::optional<Checkpoint> load(const std::string& path, std::string_view table) {
  if (!fs::exists(path) || fs::is_empty(path)) return std::nullopt;
  Checkpoint checkpoint = Checkpoint::parse(auth::read_text_file(path));
  if (checkpoint.table != table) {
    throw std::runtime_error(fmt::format("it belongs to table {}", printable(checkpoint.table)));
  }
  return checkpoint;
}

}  // namespace

Checkpoint Checkpoint::parse(std::string_view text) {
  const auto root = parse_json(text);
  if (!root) throw std::runtime_error("it is not JSON");
  if (integer_of(*root, "version") != format_version) {
    throw std::runtime_error("another version of Freshet wrote it");
  }
  Checkpoint checkpoint{.table = text_at(member_of(*root, "table", &Json::is_string)),
                        .stream_arn = text_at(member_of(*root, "stream", &Json::is_string)),
                        .not_before = integer_of(*root, "notBefore")};
  if (!checkpoint.stream_arn.empty()) {
    const auto arn = StreamArn::parse(checkpoint.stream_arn);
    const auto kinesis = KinesisArn::parse(plain_arn(checkpoint.stream_arn));
    const bool is_its_own = kinesis
                                ? std::string(kinesis_prefix) + kinesis->name == checkpoint.table
                                : arn && arn->table.text() == checkpoint.table;
    if (!is_its_own) {
      throw std::runtime_error("its \"stream\" is not the ARN of one of its table's streams");
    }
  }
  const Json& shards = member_of(*root, "shards", &Json::is_object);
  for (const auto& [id, state] : shards.items()) checkpoint.shards[id] = progress_in(id, state);
  return checkpoint;
}

std::string Checkpoint::json() const {
  Json states = Json::object();
  for (const auto& [id, progress] : shards) states[id] = text_of(progress);
  return json_text({{"version", format_version},
                    {"table", table},
                    {"stream", stream_arn},
                    {"notBefore", not_before},
                    {"shards", states}});
}

CheckpointFile::CheckpointFile(const std::string& path, std::string_view table) try
    : path_(replaceable(path)), lock_(Descriptor::create(path_ + ".lock", 0)) {
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error("another trigger is using it");
  }
  found_ = load(path_, table);
} catch (const std::runtime_error& fault) {
  throw std::runtime_error(fmt::format("cannot use checkpoint file {}: {}", path, fault.what()));
}

void CheckpointFile::save(const Checkpoint& checkpoint) const {
  const std::string draft_path = path_ + ".new";
  const Descriptor draft = Descriptor::create(draft_path, O_TRUNC);
  draft.write(checkpoint.json() + '\n');
  draft.sync();
  fs::rename(draft_path, path_);
}

}  // namespace freshet::client

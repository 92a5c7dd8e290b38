#include "client/consumer/checkpoint_file.hpp"

#include <filesystem>
#include <stdexcept>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "auth/text_file.hpp"
#include "base/printable.hpp"

namespace freshet::client {
namespace {

namespace fs = std::filesystem;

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

#include "s3/bucket.hpp"

#include <algorithm>
#include <cerrno>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/codec.hpp"

namespace freshet::s3 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hidden_prefix = ".freshet-";
constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

std::string hidden_folder(std::string_view writer) { return std::string(hidden_prefix) += writer; }

[[noreturn]] void refuse(const std::string& why) {
  throw std::system_error(std::make_error_code(std::errc::permission_denied), why);
}

// Opens the folder that holds the key, one name at a time.
Descriptor descend(int start, std::string_view key, bool creates, const std::string& purpose) {
  Descriptor folder(openat(start, ".", folder_flags), purpose);
  for (std::size_t end = 0; (end = key.find('/')) != std::string_view::npos;) {
    const std::string name(key.substr(0, end));
    key.remove_prefix(end + 1);
    if (name.empty() || name == "." || name == ".." || name.find('\0') != std::string::npos) {
      refuse(fmt::format("cannot {}, as no folder can be named '{}'", purpose, name.c_str()));
    }
    if (creates && mkdirat(folder.number(), name.c_str(), ACCESSPERMS) == 0) folder.sync();
    struct stat status{};
    if (fstatat(folder.number(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISLNK(status.st_mode)) {
      refuse(fmt::format("cannot {}, as '{}' is a symbolic link", purpose, name));
    }
    folder = Descriptor(openat(folder.number(), name.c_str(), folder_flags | O_NOFOLLOW), purpose);
  }
  return folder;
}

Descriptor open_bucket(const std::string& root, const std::string& path) try {
  const std::string purpose = "open the bucket";
  const Descriptor top(open(root.c_str(), folder_flags), purpose);
  return descend(top.number(), path + '/', false, purpose);
} catch (const std::system_error& error) {
  const std::error_code& cause = error.code();
  if (cause == std::errc::no_such_file_or_directory || cause == std::errc::not_a_directory) {
    throw NoSuchBucket();
  }
  throw;
}

std::string last_name_in(std::string_view key) {
  return std::string(key.substr(key.rfind('/') + 1));
}

Object object_at(const fs::directory_entry& file, std::string key) {
  const auto bytes = static_cast<std::int64_t>(file.file_size());
  const auto changed = static_cast<std::int64_t>(file.last_write_time().time_since_epoch().count());
  // The suffix is that of an upload in parts, whose ETag clients do not take for an MD5.
  std::string etag = to_hex(md5_of(fmt::format("{} {} {}", bytes, changed, key))) + "-1";
  return {std::move(key), bytes, std::move(etag)};
}

}  // namespace

Bucket::Bucket(const std::string& root, const std::string& path)
    : path_(fs::path(root) / path), folder_(open_bucket(root, path)) {}

std::vector<Object> Bucket::list(std::string_view prefix, std::size_t limit) const try {
  std::vector<Object> objects;
  for (fs::recursive_directory_iterator entry(path_);
       entry != fs::end(entry) && objects.size() < limit; ++entry) {
    std::string key = entry->path().lexically_relative(path_);
    const bool matches = key.starts_with(prefix);
    const fs::file_status status = entry->symlink_status();
    if (key.starts_with(hidden_prefix) || (!matches && !prefix.starts_with(key + '/'))) {
      entry.disable_recursion_pending();
    } else if (fs::is_regular_file(status)) {
      if (matches) objects.push_back(object_at(*entry, std::move(key)));
    } else if (!fs::is_directory(status)) {
      refuse(fmt::format("cannot read {}, as it is a symbolic link or a device", url_of(key)));
    }
  }
  std::ranges::sort(objects, {}, &Object::key);
  return objects;
} catch (const fs::filesystem_error& error) {
  throw std::system_error(error.code(), "cannot list " + url_of(prefix));
}

bool Bucket::still_has(const Object& object) const try {
  return object_at(fs::directory_entry(path_ / object.key), object.key).etag == object.etag;
} catch (const fs::filesystem_error&) {
  return false;
}

Descriptor Bucket::open(std::string_view key) const {
  const Descriptor folder = folder_of(key, Missing::Refuse);
  std::string purpose = "read " + url_of(key);
  const std::string name = last_name_in(key);
  // Without O_NONBLOCK, a pipe put in the file's place would hold the job for ever.
  return {openat(folder.number(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC),
          std::move(purpose)};
}

std::string Bucket::stage(std::string_view writer, std::string_view contents) const {
  const Descriptor folder = folder_of(hidden_folder(writer) + '/', Missing::Create);
  std::random_device random;
  std::string name = fmt::format("{:08x}{:08x}", random(), random());
  std::string purpose = "write to " + url_of("");
  const Descriptor file(
      openat(folder.number(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE),
      std::move(purpose));
  file.write(contents);
  file.sync();
  folder.sync();
  return name;
}

void Bucket::publish(std::string_view writer, const std::string& staged,
                     std::string_view key) const {
  const Descriptor from = folder_of(hidden_folder(writer) + '/', Missing::Create);
  const Descriptor to = folder_of(key, Missing::Create);
  const std::string name = last_name_in(key);
  if (renameat(from.number(), staged.c_str(), to.number(), name.c_str()) != 0) {
    const int cause = errno;
    if (cause != ENOENT || faccessat(to.number(), name.c_str(), F_OK, 0) != 0) {
      throw std::system_error(cause, std::generic_category(), "cannot write " + url_of(key));
    }
  }
  to.sync();
}

void Bucket::clear_away(std::string_view writer) const {
  std::error_code ignored;
  fs::remove_all(path_ / hidden_folder(writer), ignored);
}

Descriptor Bucket::folder_of(std::string_view key, Missing missing) const {
  const bool creates = missing == Missing::Create;
  return descend(folder_.number(), key, creates, (creates ? "write " : "read ") + url_of(key));
}

std::string Bucket::url_of(std::string_view key) const {
  return fmt::format("s3://{}/{}", path_.filename().string(), key);
}

}  // namespace freshet::s3

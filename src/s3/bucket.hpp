#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/descriptor.hpp"

namespace freshet::s3 {

struct Object {
  std::string key;
  std::int64_t bytes = 0;
  // Changes whenever the file does. It is no digest of the contents.
  std::string etag;
};

class NoSuchBucket : public std::system_error {
 public:
  NoSuchBucket() : system_error(std::make_error_code(std::errc::no_such_file_or_directory)) {}
};

// A folder that stands in for a bucket of S3. Below the root it follows no symbolic link and no
// "..", so nothing leads outside. Failures throw std::system_error, which never names the root.
class Bucket {
 public:
  // `path` leads from the root to the bucket: its name, perhaps after its owner's and a '/'.
  Bucket(const std::string& root, const std::string& path);

  // The objects whose keys begin with `prefix`, in order of key. It stops looking at `limit`.
  std::vector<Object> list(std::string_view prefix, std::size_t limit) const;
  // Whether an object that was listed is as it was then.
  bool still_has(const Object& object) const;
  Descriptor open(std::string_view key) const;

  // An object is written in two steps, so that it appears whole or not at all. This stores it in
  // the writer's hidden folder, and returns the name that it has there.
  std::string stage(std::string_view writer, std::string_view contents) const;
  // Gives a staged file its key. Doing that again changes nothing.
  void publish(std::string_view writer, const std::string& staged, std::string_view key) const;
  // Removes the writer's hidden folder, with whatever was not published.
  void clear_away(std::string_view writer) const;

 private:
  enum class Missing { Refuse, Create };

  Descriptor folder_of(std::string_view key, Missing missing) const;
  std::string url_of(std::string_view key) const;

  std::filesystem::path path_;
  Descriptor folder_;
};

}  // namespace freshet::s3

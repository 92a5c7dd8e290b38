#pragma once

#include <string>

// What the backend asks of the operating system directly. Failures throw storage::Error.
namespace freshet::sqlite {

// Makes `path` absolute, so that SQLite cannot take it for a URI, and follows its links, so that
// all names for a file agree.
std::string resolved_path(const std::string& path);

// Creates an empty file that only its owner may use. Returns false if one exists, without opening
// it: closing any descriptor of a file drops the locks that SQLite holds on it in this process.
bool create_private_file(const std::string& path);

// Throws unless this process may write to both the file and its folder.
void check_writable(const std::string& path);

// Makes a file's contents, or a folder's list of names, survive a power cut.
void sync_file(const std::string& path);

// An exclusive lock on a file, which ends with this object or with the process.
class FileLock {
 public:
  // Creates the file if it is missing, but does not lock it yet.
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  ~FileLock();

  // Returns false if another FileLock holds the file, in this process or any other.
  bool try_lock() const;

 private:
  int descriptor_;
};

}  // namespace freshet::sqlite

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace freshet {

// Owns a file descriptor. Failures throw std::system_error, which names what was being done.
class Descriptor {
 public:
  // Takes the result of a call such as open(), and throws if that failed.
  Descriptor(int number, std::string purpose);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  // Opens for writing, with these further flags of open(). Only its owner may read a new file.
  static Descriptor create(const std::string& path, int flags);

  int number() const { return number_; }
  // Gives fewer bytes than were asked for only at the end of the file.
  std::string read_at(std::int64_t offset, std::size_t bytes) const;
  void write(std::string_view bytes) const;
  // Returns once the bytes are on disk. Does nothing for a pipe or a terminal.
  void sync() const;

 private:
  [[noreturn]] void fail() const;

  int number_;
  std::string purpose_;
};

}  // namespace freshet

#include "base/descriptor.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "platform/platform.hpp"

namespace freshet {

Descriptor::Descriptor(int number, std::string purpose)
    : number_(number), purpose_(std::move(purpose)) {
  if (number_ < 0) fail();
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), purpose_(std::move(other.purpose_)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  purpose_.swap(other.purpose_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::create(const std::string& path, int flags) {
  std::string purpose = "write " + path;
  return {open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, S_IRUSR | S_IWUSR),
          std::move(purpose)};
}

std::string Descriptor::read_at(std::int64_t offset, std::size_t bytes) const {
  std::string read(bytes, '\0');
  const ssize_t count = pread(number_, read.data(), bytes, offset);
  if (count < 0) fail();
  read.resize(count);
  return read;
}

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0) fail();
    bytes.remove_prefix(written);
  }
}

void Descriptor::sync() const {
  if (!platform::sync_to_disk(number_) && errno != EINVAL && errno != ENOTSUP) fail();
}

void Descriptor::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot " + purpose_);
}

}  // namespace freshet

#include "platform/platform.hpp"

#include <array>
#include <string_view>

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix.hpp"

namespace freshet::platform {
namespace {

bool closes_on_exec(int descriptor) { return (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) != 0; }

TEST_CASE("an unnamed file holds bytes, and no child inherits it") {
  for (const auto open_file : {open_unnamed_file, posix::open_unnamed_file}) {
    const int file = open_file();
    REQUIRE(write(file, "event", 5) == 5);
    std::array<char, 8> bytes{};
    CHECK(pread(file, bytes.data(), bytes.size(), 0) == 5);
    CHECK(std::string_view(bytes.data()) == "event");

    struct stat status{};
    REQUIRE(fstat(file, &status) == 0);
    CHECK(status.st_nlink == 0);
    CHECK(closes_on_exec(file));
    close(file);
  }
}

TEST_CASE("descriptors are closed on exec from the one named, and not before") {
  for (const auto mark_from : {close_on_exec_from, posix::close_on_exec_from}) {
    const int low = fcntl(STDERR_FILENO, F_DUPFD, 100);
    const int first = fcntl(STDERR_FILENO, F_DUPFD, low);
    const int high = fcntl(STDERR_FILENO, F_DUPFD, 200);
    mark_from(first);
    CHECK_FALSE(closes_on_exec(low));
    CHECK(closes_on_exec(first));
    CHECK(closes_on_exec(high));
    for (const int descriptor : {low, first, high}) CHECK(close(descriptor) == 0);
  }
}

TEST_CASE("a sync reports its failure") {
  const int file = posix::open_unnamed_file();
  CHECK(sync_to_disk(file));
  close(file);
  CHECK_FALSE(sync_to_disk(file));
}

TEST_CASE("the limit on descriptors can be raised") {
  rlimit limit{};
  REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0);
  limit.rlim_cur = 256;
  REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
  raise_descriptor_limit();
  REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0);
  CHECK(limit.rlim_cur >= 1024);
}

}  // namespace
}  // namespace freshet::platform

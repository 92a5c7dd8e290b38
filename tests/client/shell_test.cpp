#include "client/trigger/shell.hpp"

#include <chrono>
#include <csignal>
#include <optional>
#include <string>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.hpp"
#include "client/runtime/environment.hpp"

namespace freshet::client {
namespace {

struct ShellRun {
  explicit ShellRun(const std::string& command, std::string_view input = "",
                    Duration timeout = std::chrono::minutes(1))
      : status(run_shell({command, inherited_variables(), timeout}, input,
                         [this](std::string_view piece) { output += piece; })) {}

  std::string output;
  std::optional<int> status;
};

TEST_CASE("a command gets all of its input, and all of its output is read") {
  const std::string input(1'000'000, 'x');
  const ShellRun run("cat", input);
  CHECK(run.status == 0);
  CHECK((run.output == input));
  CHECK(ShellRun("true", input).status == 0);
}

TEST_CASE("a command's status tells an exit from a signal") {
  const int exited = ShellRun("exit 3").status.value();
  CHECK(WEXITSTATUS(exited) == 3);
  const int killed = ShellRun("kill -TERM $$").status.value();
  CHECK(WTERMSIG(killed) == SIGTERM);
}

TEST_CASE("a command that outlasts its time-out has no status") {
  CHECK_FALSE(ShellRun("sleep 60", "", std::chrono::milliseconds(1)).status.has_value());
}

TEST_CASE("a command is done even if a child that it left holds its output open") {
  const ShellRun run("sleep 120 2>/dev/null & echo $!");
  CHECK(run.status == 0);
  CHECK(kill(std::stoi(run.output), SIGKILL) == 0);
}

TEST_CASE("a command inherits none of the trigger's other descriptors") {
  const Descriptor inheritable(dup(STDERR_FILENO), "copy a descriptor");
  const auto has = [](int number) {
    return ShellRun(fmt::format("test -e /proc/$$/fd/{}", number)).status == 0;
  };
  CHECK(has(STDERR_FILENO));
  CHECK_FALSE(has(inheritable.number()));
}

}  // namespace
}  // namespace freshet::client

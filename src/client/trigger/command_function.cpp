#include "client/trigger/command_function.hpp"

#include <array>
#include <chrono>
#include <csignal>
#include <optional>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/descriptor.hpp"
#include "client/sdk/json_path.hpp"
#include "client/terminal.hpp"

namespace freshet::client {
namespace {

// As much as a Lambda function may answer.
constexpr std::size_t max_answer_bytes = std::size_t{6} << 20;
constexpr int exit_check_ms = 5;

// In a process group of its own, so that a time-out ends all of it and Ctrl-C lets it finish.
pid_t spawn_shell(std::string command, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, shell.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + shell);
  return child;
}

// A running command. It is killed if it is still running when this goes.
class Process {
 public:
  Process(const std::string& command, const std::string& input) {
    // Unlike a pipe, a file in memory cannot block on a command that reads none of it.
    const Descriptor file(memfd_create("event", MFD_CLOEXEC), "hold the event");
    file.write(input);
    lseek(file.number(), 0, SEEK_SET);
    std::array ends{-1, -1};
    output_.emplace(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "make a pipe");
    const Descriptor write_end(ends[1], "make a pipe");
    id_ = spawn_shell(command, file.number(), write_end.number());
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (status_) return;
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  // As waitpid() gives it, once the command has ended.
  std::optional<int> status() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) status_ = status;
    return status_;
  }

  // Waits a moment for more output. Its end is no sign of the command's: a child may inherit it.
  std::string read() {
    pollfd watched{.fd = output_ ? output_->number() : -1, .events = POLLIN};
    if (poll(&watched, 1, status_ ? 0 : exit_check_ms) <= 0) return "";
    std::string bytes(std::size_t{64} << 10, '\0');
    bytes.resize(std::max<ssize_t>(::read(watched.fd, bytes.data(), bytes.size()), 0));
    if (bytes.empty()) output_.reset();
    return bytes;
  }

 private:
  std::optional<Descriptor> output_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

// The JSON that the text starts with: on one line, or indented over several. Empty if none.
std::string_view leading_json(std::string_view text) {
  for (const std::string_view ending : {"\n", "\n}"}) {
    const std::size_t at = text.find(ending);
    const std::string_view candidate =
        at == std::string_view::npos ? text : text.substr(0, at + ending.size());
    if (parse_if_json(candidate)) return candidate;
  }
  return {};
}

// The last report of failed items. It starts on a line of its own, with any logging around it.
std::string answer_in(const std::string& output) {
  if (parse_if_json(output)) return output;
  bool has_unreadable_report = false;
  for (std::string_view rest = output; !rest.empty();) {
    const std::size_t line_break = rest.rfind("\n{");
    const std::string_view part =
        line_break == std::string_view::npos ? rest : rest.substr(line_break + 1);
    rest.remove_suffix(part.size());
    if (part.find("batchItemFailures") == std::string_view::npos) continue;
    const std::string_view json = leading_json(part);
    const auto document = parse_if_json(json);
    if (document && document->root().find("batchItemFailures")) return std::string(json);
    has_unreadable_report |= part.find("batchItemFailures", json.size()) != std::string_view::npos;
  }
  // So that the verdict can say what is wrong with it.
  return has_unreadable_report ? output : "";
}

Invocation invocation_from(int status, const std::string& output) {
  if (WIFSIGNALED(status)) return {.failure = fmt::format("killed by signal {}", WTERMSIG(status))};
  if (status != 0) return {.failure = fmt::format("exit status {}", WEXITSTATUS(status))};
  return {.answer = answer_in(output)};
}

}  // namespace

Invocation CommandFunction::invoke(const std::string& event) {
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  Process process(command_, event + '\n');
  std::string output;
  Invocation invocation{.failure = "timed out"};
  while (std::chrono::steady_clock::now() < deadline) {
    const std::optional<int> status = process.status();
    const std::string more = process.read();
    output += more;
    if (output.size() > 2 * max_answer_bytes) {
      print_now(std::string_view(output).substr(0, max_answer_bytes));
      output.erase(0, max_answer_bytes);
    }
    if (status && more.empty()) {
      invocation = invocation_from(*status, output);
      break;
    }
  }
  // In one piece, so that the output of two shards' commands does not mix.
  print_now(output);
  return invocation;
}

}  // namespace freshet::client

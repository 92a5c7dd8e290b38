#include "client/trigger/shell.hpp"

#include <chrono>
#include <csignal>
#include <cstddef>
#include <system_error>
#include <utility>

#include <boost/asio/connect_pipe.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <unistd.h>

#include "base/descriptor.hpp"
#include "client/runtime/spawn.hpp"
#include "client/waiting.hpp"
#include "platform/platform.hpp"

namespace freshet::client {
namespace {

namespace asio = boost::asio;
namespace process = boost::process::v2;
using boost::system::error_code;

// A running command. Destroying it kills its group, unless the shell has already exited.
class Shell {
 public:
  using OnOutput = std::function<void(std::string_view piece)>;

  Shell(const ShellCommand& command, std::string_view input, OnOutput on_output)
      : on_output_(std::move(on_output)), process_(launch(command, input)) {}
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell() {
    if (!status_) kill(-process_.id(), SIGKILL);
  }

  std::optional<int> run_until(std::chrono::steady_clock::time_point deadline,
                               const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { io_.stop(); });
    read_output();
    process_.async_wait([this](error_code error, int) {
      if (error) throw boost::system::system_error(error);
      status_ = process_.native_exit_code();
    });
    // After the shell exits, only the output that is already in the pipe is read. A process that
    // it left in the background may keep the pipe open for ever.
    while (std::chrono::steady_clock::now() < deadline) {
      if (!status_) {
        throw_if_stopped(stop);
        io_.run_one_until(deadline);
      } else if (io_.poll_one() == 0) {
        return status_;
      }
    }
    return std::nullopt;
  }

 private:
  process::process launch(const ShellCommand& command, std::string_view input) {
    // Unlike a pipe, a file cannot block on a command that reads none of it.
    const Descriptor file(platform::open_unnamed_file(), "hold the event");
    file.write(input);
    lseek(file.number(), 0, SEEK_SET);
    asio::writable_pipe write_end(io_);
    asio::connect_pipe(output_, write_end);
    return spawn_shell(io_, {"-c", command.text}, command.variables,
                       {.in = file.number(), .out = write_end.native_handle()});
  }

  void read_output() {
    output_.async_read_some(asio::buffer(piece_), [this](error_code closed, std::size_t size) {
      if (closed) return;
      on_output_({piece_.data(), size});
      read_output();
    });
  }

  OnOutput on_output_;
  std::string piece_ = std::string(std::size_t{64} << 10, '\0');
  asio::io_context io_;
  asio::readable_pipe output_{io_};
  process::process process_;
  std::optional<int> status_;
};

}  // namespace

std::optional<int> run_shell(const ShellCommand& command, std::string_view input,
                             const std::function<void(std::string_view piece)>& on_output) try {
  const auto deadline = std::chrono::steady_clock::now() + command.timeout;
  return Shell(command, input, on_output).run_until(deadline, command.abandon);
} catch (const boost::system::system_error& error) {
  throw std::system_error(error.code().value(), std::generic_category(), "cannot run /bin/sh");
}

}  // namespace freshet::client

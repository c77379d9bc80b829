#include "support/process.h"

// fork copies the page tables of a loaded tree. Boost offers vfork only where POSIX still lists it.
#define BOOST_POSIX_HAS_VFORK 1

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <boost/process.hpp>
#include <mutex>

#include "support/error.h"
#include "support/strings.h"

namespace opmigrate {

namespace asio = boost::asio;
namespace bp = boost::process;

std::filesystem::path FindProgram(const std::string& name) {
  return Contains(name, "/") ? std::filesystem::absolute(name) : bp::search_path(name);
}

Outcome Run(const Command& command) {
  const std::string& name = command.arguments.front();
  const std::filesystem::path program = FindProgram(name);
  if (program.empty()) {
    throw Error(fmt::format("cannot find `{}`", name), "install it, or add its folder to PATH");
  }
  bp::environment environment = boost::this_process::environment();
  for (const auto& [variable, value] : command.environment) environment[variable] = value;

  // A child that inherited another child's pipe would hold it open.
  static std::mutex starting;
  std::unique_lock lock(starting);
  asio::io_context io;
  bp::async_pipe input(io);
  bp::async_pipe output(io);
  bp::async_pipe errors(io);
  for (const bp::async_pipe* pipe : {&input, &output, &errors}) {
    fcntl(pipe->native_source(), F_SETFD, FD_CLOEXEC);
    fcntl(pipe->native_sink(), F_SETFD, FD_CLOEXEC);
  }
  std::error_code failure;
  bp::child child(bp::exe = program.string(),
                  bp::args = std::vector(command.arguments.begin() + 1, command.arguments.end()),
                  bp::start_dir = command.folder.empty() ? "." : command.folder.string(),
                  (bp::std_in < input), (bp::std_out > output), (bp::std_err > errors), environment,
                  bp::posix::use_vfork, failure);
  lock.unlock();
  if (failure) throw Error(fmt::format("cannot run `{}`: {}", name, failure.message()));

  Outcome outcome;
  asio::async_write(input, asio::buffer(command.input), [&](auto, auto) { input.close(); });
  asio::async_read(output, asio::dynamic_buffer(outcome.output), [](auto, auto) {});
  asio::async_read(errors, asio::dynamic_buffer(outcome.errors), [](auto, auto) {});
  if (command.time_limit) {
    io.run_for(*command.time_limit);
    outcome.timed_out = !io.stopped();
    if (outcome.timed_out) {
      kill(child.id(), SIGKILL);
      for (bp::async_pipe* pipe : {&input, &output, &errors}) pipe->close();
    }
  }
  io.run();
  child.wait();
  const int status = child.native_exit_code();
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.status = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(status);
  return outcome;
}

}  // namespace opmigrate

#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>
#include <system_error>

#include "os/signals.h"
#include "os/stopwatch.h"

namespace hopacsota::os {
namespace {

/// A `group` of 0 makes a new one.
pid_t spawn(std::vector<std::string> arguments, pid_t group,
            const std::function<void(posix_spawn_file_actions_t*)>& redirect) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  pid_t process = 0;
  const int error = posix_spawnp(&process, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot run " + arguments[0] + ": " + std::generic_category().message(error));
  return process;
}

/// A timeout has to end a command's children too, so they get a group of their own, which Ctrl-C does not reach.
/// Its leader therefore waits on a pipe from this process, and kills the group when that closes for any reason.
class ProcessGroup {
 public:
  ProcessGroup() {
    if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
      throw Error("cannot make a pipe: " + std::generic_category().message(errno));
    try {
      leader_ =
          spawn({"/bin/sh", "-c", "read -r line; kill -s KILL 0"}, 0, [this](posix_spawn_file_actions_t* actions) {
            posix_spawn_file_actions_adddup2(actions, pipe_[0], STDIN_FILENO);
          });
    } catch (...) {
      for (const int descriptor : pipe_) close(descriptor);
      throw;
    }
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;

  ~ProcessGroup() {
    end();
    for (const int descriptor : pipe_) close(descriptor);
    waitpid(leader_, nullptr, 0);
  }

  pid_t id() const { return leader_; }
  void end() const { kill(-leader_, SIGKILL); }

 private:
  std::array<int, 2> pipe_{};
  pid_t leader_ = 0;
};

}  // namespace

Exit run_process(const Launch& launch) {
  const ProcessGroup group;
  const Stopwatch stopwatch;
  const pid_t process = spawn(launch.arguments, group.id(), [&](posix_spawn_file_actions_t* actions) {
    constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, launch.output.c_str(), writing, 0666);
    posix_spawn_file_actions_addopen(actions, STDERR_FILENO, launch.errors.c_str(), writing, 0666);
  });
  // It is readable once the process has ended, so the time is exact.
  pollfd ending{static_cast<int>(syscall(SYS_pidfd_open, process, 0)), POLLIN, 0};
  constexpr int milliseconds_between_looks = 10;
  int status = 0;
  rusage usage{};
  while (wait4(process, &status, WNOHANG, &usage) == 0) {
    if (stopwatch.seconds() > launch.timeout_seconds || is_interrupted()) {
      group.end();
      // It may have left the group.
      kill(process, SIGKILL);
    }
    poll(&ending, 1, milliseconds_between_looks);
  }
  const double seconds = stopwatch.seconds();
  close(ending.fd);
  if (is_interrupted()) throw Interrupted{};
  const int signal = WIFEXITED(status) ? 0 : WTERMSIG(status);
  return {seconds > launch.timeout_seconds, signal == 0 ? WEXITSTATUS(status) : 128 + signal, signal, seconds,
          static_cast<std::uint64_t>(usage.ru_maxrss) * 1024};
}

}  // namespace hopacsota::os

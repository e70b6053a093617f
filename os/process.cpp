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

std::vector<char*> words_of(const std::vector<std::string>& texts) {
  std::vector<char*> words;
  words.reserve(texts.size() + 1);
  for (const std::string& text : texts) words.push_back(const_cast<char*>(text.c_str()));
  words.push_back(nullptr);
  return words;
}

[[noreturn]] void fail_to_run(const std::string& program, int error) {
  throw Error("cannot run " + program + ": " + std::generic_category().message(error));
}

/// A `group` of 0 makes a new one.
pid_t spawn(const std::vector<std::string>& arguments, char* const* environment, pid_t group,
            const std::function<void(posix_spawn_file_actions_t*)>& redirect) {
  const std::vector<char*> words = words_of(arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  pid_t process = 0;
  const int error = posix_spawnp(&process, words[0], &actions, &attributes, words.data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_run(arguments[0], error);
  return process;
}

}  // namespace

ProcessGroup::ProcessGroup() {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + std::generic_category().message(errno));
  try {
    leader_ = spawn({"/bin/sh", "-c", "read -r line; kill -s KILL 0"}, environ, 0,
                    [this](posix_spawn_file_actions_t* actions) {
                      posix_spawn_file_actions_adddup2(actions, pipe_[0], STDIN_FILENO);
                    });
  } catch (...) {
    for (const int descriptor : pipe_) close(descriptor);
    throw;
  }
}

ProcessGroup::~ProcessGroup() {
  end();
  for (const int descriptor : pipe_) close(descriptor);
  waitpid(leader_, nullptr, 0);
}

void ProcessGroup::end() const { kill(-leader_, SIGKILL); }

void become(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
  execvpe(arguments[0].c_str(), words_of(arguments).data(), words_of(environment).data());
  fail_to_run(arguments[0], errno);
}

Exit exit_of(int status) {
  const int signal = WIFEXITED(status) ? 0 : WTERMSIG(status);
  return {.code = signal == 0 ? WEXITSTATUS(status) : 128 + signal, .signal = signal};
}

Process::Process(const Launch& launch, const ProcessGroup& group)
    : id_(spawn(launch.arguments, launch.environment ? words_of(*launch.environment).data() : environ, group.id(),
                [&](posix_spawn_file_actions_t* actions) {
                  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
                  posix_spawn_file_actions_addopen(actions, STDIN_FILENO, launch.input.c_str(), O_RDONLY, 0);
                  posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, launch.output.c_str(), writing, 0666);
                  posix_spawn_file_actions_addopen(actions, STDERR_FILENO, launch.errors.c_str(), writing, 0666);
                })),
      watch_(static_cast<int>(syscall(SYS_pidfd_open, id_, 0))) {}

Process::~Process() {
  kill();
  if (!exit_) waitpid(id_, nullptr, 0);
  close(watch_);
}

std::optional<Exit> Process::ending(int milliseconds) {
  pollfd watch{watch_, POLLIN, 0};
  if (!exit_ && milliseconds > 0) poll(&watch, 1, milliseconds);
  int status = 0;
  rusage usage{};
  if (!exit_ && wait4(id_, &status, WNOHANG, &usage) != 0)
    exit_.emplace(exit_of(status)).peak_bytes = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
  return exit_;
}

void Process::kill() const {
  if (!exit_) ::kill(id_, SIGKILL);
}

Exit run_process(const Launch& launch) {
  const ProcessGroup group;
  const Stopwatch stopwatch;
  Process process(launch, group);
  constexpr int milliseconds_between_looks = 10;
  for (;;) {
    std::optional<Exit> exit = process.ending(milliseconds_between_looks);
    const double seconds = stopwatch.seconds();
    if (is_interrupted()) throw Interrupted{};
    if (exit) {
      exit->has_timed_out = seconds > launch.timeout_seconds;
      exit->seconds = seconds;
      return *exit;
    }
    // It may have left the group, which ends with this call.
    if (seconds > launch.timeout_seconds) process.kill();
  }
}

}  // namespace hopacsota::os

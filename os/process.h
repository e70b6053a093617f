#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/error.h"

namespace hopacsota::os {

/// A timeout has to end a command's children too, so they get a group of their own, which Ctrl-C does not reach.
/// Its leader therefore waits on a pipe from this process, and kills the group when that closes for any reason.
class ProcessGroup {
 public:
  ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  pid_t id() const { return leader_; }
  void end() const;

 private:
  std::array<int, 2> pipe_{};
  pid_t leader_ = 0;
};

struct Launch {
  /// The first is the program, which is looked for on the `PATH`.
  std::vector<std::string> arguments;
  /// The files that take its standard streams. They may be the same.
  std::string output = "/dev/null";
  std::string errors = "/dev/null";
  double timeout_seconds = 60;
  std::string input = "/dev/null";
  /// `NAME=value`, in place of this process's own.
  std::optional<std::vector<std::string>> environment = std::nullopt;
};

struct Exit {
  bool has_timed_out = false;
  /// As a shell gives it: 128 more than the number of a fatal signal.
  int code = 0;
  /// That number, or 0 if the program exited by itself.
  int signal = 0;
  double seconds = 0;
  /// The resident memory of the largest process, and never less than the caller's.
  std::uint64_t peak_bytes = 0;
};

/// From a status as `wait` gives it.
Exit exit_of(int status);

/// A program that runs, with no timeout, no longer than this object. Throws `Error` if it cannot be started.
class Process {
 public:
  Process(const Launch& launch, const ProcessGroup& group);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// How it has ended, if it has, or does so within this time.
  std::optional<Exit> ending(int milliseconds = 0);
  void kill() const;

 private:
  pid_t id_;
  /// It is readable once the process has ended.
  int watch_;
  std::optional<Exit> exit_;
};

/// Runs a program to its end or its timeout. Nothing that it started outlives the call, or the caller's process.
/// Throws `Error` if it cannot be started, and `Interrupted` after a deferred signal.
Exit run_process(const Launch& launch);

/// Replaces this process by a program. Throws `Error`.
[[noreturn]] void become(const std::vector<std::string>& arguments, const std::vector<std::string>& environment);

}  // namespace hopacsota::os

#pragma once

#include <optional>
#include <string>

#include "os/memory_file.h"
#include "sim/threads/sweep.h"

namespace hopacsota::driver {

struct ThreadsRequest {
  sim::ThreadedCommand command;
  sim::Standard standard;
  sim::ThreadSweep sweep;
};

/// A command under seeded schedules of its real threads, with this process's standard input.
class ThreadsCheck {
 public:
  /// Runs the canonical schedule. Throws `os::Error`.
  explicit ThreadsCheck(ThreadsRequest request);

  /// If the standard input could not be given to the runs, why.
  const std::string& warning() const { return warning_; }
  sim::ThreadsResult run(const std::function<void(const sim::Progress&)>& watch) const;
  /// Replaces this process by the command, under the one schedule that was asked for.
  [[noreturn]] void become() const;

 private:
  void take_input();
  std::string command_for(const std::string& schedule) const;

  ThreadsRequest request_;
  os::MemoryFile piped_input_;
  /// How a shell gives the same input, after a space.
  std::string redirection_;
  std::string warning_;
  std::optional<sim::Experiment> experiment_;
};

}  // namespace hopacsota::driver

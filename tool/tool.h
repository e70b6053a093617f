#pragma once

// The commands `check`, `explain` and `study`, for your own workloads.

#include <functional>
#include <string>
#include <vector>

#include "sched/engine.h"

namespace hopacsota::tool {

struct NamedWorkload {
  std::string name;
  sched::Workload workload;
};

struct Tool {
  /// A command takes those that its arguments name, or all if it has none.
  std::vector<NamedWorkload> workloads = {};
  /// Makes the workload of any other argument, such as a path. It may be called from any thread. An
  /// exception from it is the user's mistake, and ends the command with its message and the exit code 2.
  std::function<sched::Workload(const std::string& argument)> load = nullptr;
  /// For `--help`.
  std::string summary = "Checks that no schedule changes an outcome, and studies parallelism.";
  /// Of your program, such as its commit. Reports name it, and shards merge only if theirs agree.
  std::string version = {};
};

/// All of `main`, whose exit code it returns. It takes over SIGINT, SIGTERM and SIGHUP.
int run(int count, const char* const* arguments, const Tool& tool);

}  // namespace hopacsota::tool

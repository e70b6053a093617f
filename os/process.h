#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/error.h"

namespace hopacsota::os {

struct Launch {
  /// The first is the program, which is looked for on the `PATH`.
  std::vector<std::string> arguments;
  /// The files that take its standard streams. They may be the same. It reads nothing.
  std::string output = "/dev/null";
  std::string errors = "/dev/null";
  double timeout_seconds = 60;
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

/// Runs a program to its end or its timeout. Nothing that it started outlives the call, or the caller's process.
/// Throws `Error` if it cannot be started, and `Interrupted` after a deferred signal.
Exit run_process(const Launch& launch);

}  // namespace hopacsota::os

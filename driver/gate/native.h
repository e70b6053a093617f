#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/explore/suite.h"

namespace hopacsota::driver {

struct NativeRun {
  /// Absent if the program did not compile, was killed, or drew a sanitizer's report.
  std::optional<int> exit_code;
  /// What went wrong, in whole lines.
  std::string complaint;
};

/// Compiles a C program with implicit declarations refused, and runs it under ASan (leaks included) and UBSan for at
/// most a minute of processor time. The compiler is the one named, or else `$CC`, or else `cc`.
/// Throws `os::Error` if there is no such compiler, or nowhere to put its files.
NativeRun run_native(std::string_view source, const std::string& compiler = {});

/// Runs the output of a C build, and says how it falls short of the row's `exit_code`, if it does.
std::optional<std::string> unmet_exit_code(const sim::Case& row, const sched::Outcome& outcome);

}  // namespace hopacsota::driver

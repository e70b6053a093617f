#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/explore/suite.h"

namespace hopacsota::driver {

/// A program that sleeps takes no processor time. One that computes meets that limit first, even on a loaded machine.
inline constexpr double native_seconds = 300;

struct NativeRun {
  /// Absent if the program did not compile, was killed, or drew a sanitizer's report.
  std::optional<int> exit_code;
  /// What went wrong, in whole lines.
  std::string complaint;
};

/// Compiles a C program with implicit declarations refused, and runs it under ASan (leaks included) and UBSan for at
/// most a minute of processor time and `most_seconds` in all. The compiler is the one named, or else `$CC`, or else
/// `cc`. Throws `os::Error` if this machine cannot compile or run even an empty program so.
NativeRun run_native(std::string_view source, const std::string& compiler = {}, double most_seconds = native_seconds);

/// Runs the output of a C build, and says how it falls short of the row's `exit_code`, if it does.
std::optional<std::string> unmet_exit_code(const sim::Case& row, const sched::Outcome& outcome);

}  // namespace hopacsota::driver

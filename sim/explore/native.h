#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hopacsota::sim {

struct NativeRun {
  /// Absent if the program did not compile, or was killed.
  std::optional<int> exit_code;
  /// What went wrong, in whole lines.
  std::string complaint;
};

/// Compiles a C program with `$CC`, or else `cc`, and runs it for at most a minute of processor time.
/// Throws `std::runtime_error` if there is no such compiler, or nowhere to put its files.
NativeRun run_native(std::string_view source);

}  // namespace hopacsota::sim

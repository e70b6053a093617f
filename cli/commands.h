#pragma once

#include <cstdint>
#include <memory>

#include "cli/flags.h"

namespace hopacsota::cli {

enum class ExitCode : std::uint8_t {
  fine = 0,
  /// The program has an error, or a gate failed.
  failed = 1,
  /// Wrong usage, or a file that cannot be read or written.
  usage = 2,
  internal_error = 3,
};

/// A subcommand. To add one, declare its factory here and list it in `command_line.cpp`.
class Command {
 public:
  virtual ~Command() = default;

  /// Binds the flags to members.
  virtual void declare(Flags& flags) = 0;
  /// `UsageError`, `os::Error`, `sim::BadSuite` and `core::UnreadableInput` end the process with `usage`, and any other
  /// exception with `internal_error`.
  virtual ExitCode run() = 0;

  /// What the user typed, quoted for a shell.
  std::string command_line;
};

std::unique_ptr<Command> make_build_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_threads_command();
std::unique_ptr<Command> make_study_command();
std::unique_ptr<Command> make_generate_command();
std::unique_ptr<Command> make_bench_command();

/// Parses the arguments, runs the subcommand that they name, and reports what it throws.
ExitCode run_command_line(int count, const char* const* arguments);

}  // namespace hopacsota::cli

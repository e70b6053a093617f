#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>

#include "tool/flags.h"

namespace hopacsota::tool {

enum class ExitCode : std::uint8_t {
  fine = 0,
  /// The program has an error, or a gate failed.
  failed = 1,
  /// Wrong usage, or a file that cannot be read or written.
  usage = 2,
  internal_error = 3,
};

/// A subcommand.
class Command {
 public:
  virtual ~Command() = default;

  /// Binds the flags to members.
  virtual void declare(Flags& flags) = 0;
  /// `UsageError`, `os::Error`, `sched::NoSuchSchedule` and `CommandLine::is_users_mistake` end the process with
  /// `usage`, and any other exception with `internal_error`.
  virtual ExitCode run() = 0;

  /// What the user typed, quoted for a shell.
  std::string command_line;
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::function<std::unique_ptr<Command>()> make;
};

struct CommandLine {
  std::string name;
  std::string summary;
  std::string version_line;
  std::vector<Subcommand> subcommands;
  bool (*is_users_mistake)(const std::exception&);
};

/// All of `main`: takes over the signals, runs the subcommand that the arguments name, and reports what it throws.
int run_command_line(const CommandLine& line, int count, const char* const* arguments);

/// It allocates nothing.
[[noreturn]] void exit_for_lack_of_memory();

}  // namespace hopacsota::tool

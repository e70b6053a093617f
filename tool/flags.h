#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>
#include "tool/values.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

namespace hopacsota::tool {

/// How a flag appears in `--help`.
struct Flag {
  /// `--name`, or `-n,--name`.
  std::string names;
  /// What its value is called: `FILE`, `N`.
  std::string value;
  std::string help;
};

/// A subcommand's flags. CLI11 takes a quarter of a minute to compile, so only `command_line.cpp` includes it.
/// Targets must outlive the parse, and keep their value if the flag is absent. Of a repeated flag, the last counts.
class Flags {
 public:
  /// Reads one value, or throws `UsageError`, to whose message the flag's name is added.
  using Reader = std::function<void(const std::string&)>;

  explicit Flags(CLI::App& app) : app_(&app) {}

  /// Flags declared through the result are listed under a heading of their own.
  Flags group(std::string heading) const;

  /// A required argument.
  void argument(const std::string& name, const std::string& help, std::string& target);
  /// Any number of arguments, none included.
  void arguments(const std::string& name, const std::string& help, std::vector<std::string>& target);

  void toggle(const std::string& names, const std::string& help, bool& target);
  void text(const Flag& flag, std::string& target);
  /// The help shows the target's value as the default.
  void number(const Flag& flag, std::uint64_t& target, std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);
  /// `read` is called with each value given.
  void read(const Flag& flag, Reader read);

 private:
  CLI::App* app_;
  std::string heading_ = "Options";
};

}  // namespace hopacsota::tool

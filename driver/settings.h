#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "core/base/options.h"
#include "sched/engine.h"
#include "sched/policy.h"

namespace hopacsota::cli {

/// A flag's name without its dashes, and its value.
struct Setting {
  std::string name;
  std::string value;
};

/// The flags of every subcommand that builds programs.
class BuildSettings {
 public:
  void declare(Flags& flags);

  /// From weakest to strongest: the defaults, the nearest `hopacsota.toml` beside or above the entry, the flags, and a
  /// suite's `row`, whose empty values are skipped. Diagnostics have no colour. Throws `UsageError`.
  core::BuildOptions options_for(const std::string& entry, const std::vector<Setting>& row = {}) const;
  /// The same, from other defaults, which name the entry.
  core::BuildOptions applied_to(core::BuildOptions defaults) const;
  /// The flags as they were given, quoted for a shell, each after a space.
  std::string shell_flags() const;

 private:
  std::vector<Setting> given_;
};

/// The entry and the flags that give these options again.
std::vector<std::string> arguments_for(const core::BuildOptions& options);
/// The same, quoted for a shell: `'my app/main.spi' --backend c`.
std::string shell_arguments(const core::BuildOptions& options);

/// A whole build, from reading the files on. The workload throws `core::UnreadableInput`.
sched::Workload workload_for(core::BuildOptions options);

/// Throws `UsageError`.
sched::Policy parse_policy(std::string_view spelling);
/// A flag's help, followed by the spellings.
std::string policy_help(std::string_view help);

}  // namespace hopacsota::cli

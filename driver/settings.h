#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/options.h"
#include "sched/policy.h"
#include "tool/values.h"

namespace hopacsota::driver {

using tool::own_command, tool::shell_word, tool::shell_words;
using tool::parse_choice, tool::parse_count, tool::parse_list, tool::parse_policy, tool::parse_real, tool::UsageError;

/// A flag's name without its dashes, and its value.
struct Setting {
  std::string name;
  std::string value;
};

/// A setting as `--help` shows it.
struct SettingHelp {
  std::string name;
  std::string value_name;
  std::string help;
};
std::vector<SettingHelp> known_settings();

/// Those that a suite has columns for, and that every report names.
inline constexpr std::array<std::string_view, 3> row_settings = {"backend", "dialect", "validation"};

/// The settings that a command line gives.
class Settings {
 public:
  /// Throws `UsageError`.
  void add(Setting setting);
  bool has(std::string_view name) const;
  /// The last that was given, or empty.
  std::string value_of(std::string_view name) const;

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

/// For a report: `row_settings`, and the others that are not at their defaults.
std::vector<std::pair<std::string, std::string>> named_settings(core::BuildOptions options);
/// A path, spelled as the entry's is: from the root, or from the working folder.
std::string spelled_like(const std::string& entry, const std::string& path);

/// The entry and the flags that give these options again.
std::vector<std::string> arguments_for(const core::BuildOptions& options);
/// The same, quoted for a shell: `'my app/main.spi' --backend c`.
std::string shell_arguments(const core::BuildOptions& options);

}  // namespace hopacsota::driver

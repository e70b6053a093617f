#pragma once

#include <string>
#include <vector>

#include "cli/build_settings.h"
#include "cli/files.h"
#include "sim/explore/suite.h"

namespace hopacsota::cli {

struct Program {
  /// An entry named on the command line has a row that expects nothing.
  sim::Case row;
  core::BuildOptions options;
};

/// The flags of a subcommand that builds many programs: entries, suites and the build settings.
class ProgramFlags {
 public:
  void declare(Flags& flags, const std::string& entries_help);

  /// The entries and then the suites' rows. Rows of one name are told apart by the settings in which they differ.
  /// Throws `UsageError` and `sim::BadSuite`.
  std::vector<Program> programs() const;
  const std::vector<std::string>& entries() const { return entries_; }
  bool has_suite() const { return !suites_.empty(); }
  const BuildSettings& settings() const { return settings_; }

  /// Throws `UsageError` if an output cannot be written, or would replace an entry, a suite or another output.
  void require_safe(const std::vector<NamedPath>& outputs) const;

 private:
  std::vector<std::string> entries_;
  std::vector<std::string> suites_;
  BuildSettings settings_;
};

}  // namespace hopacsota::cli

#pragma once

#include <string>
#include <vector>

#include "driver/settings.h"
#include "os/files.h"
#include "sim/explore/suite.h"

namespace hopacsota::driver {

struct Program {
  /// An entry named on the command line has a row that expects nothing.
  sim::Case row;
  core::BuildOptions options;
};

/// The programs that a command line names.
struct Selection {
  /// The entries and then the suites' rows. Rows of one name are told apart by the settings in which they differ.
  /// Throws `UsageError` and `sim::BadSuite`.
  std::vector<Program> programs() const;

  /// Throws if an output cannot be written, or would replace an entry, a suite or another output.
  void require_safe(const std::vector<os::NamedPath>& outputs) const;

  std::vector<std::string> entries;
  std::vector<std::string> suites;
  Settings settings;
};

/// Those whose name matches one of the patterns, or all if there are none. Throws `UsageError` if a pattern matches
/// none, and `sim::BadSuite` if one of them lacks a file.
std::vector<Program> only(std::vector<Program> programs, const std::vector<std::string>& patterns);

}  // namespace hopacsota::driver

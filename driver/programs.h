#pragma once

#include <functional>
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
  /// The entries and then the suites' rows. A folder stands for the modules with a `main` below it that have no row.
  /// Rows of one name are told apart by the settings in which they differ. Throws `UsageError` and `sim::BadSuite`.
  std::vector<Program> programs() const;
  /// The same, given the rows. If `is_merged`, an entry that has a row is left out too.
  std::vector<Program> programs_with(std::vector<sim::Case> rows, bool is_merged) const;
  /// Whether it names a suite or a folder, however few programs that has.
  bool is_list() const;

  /// Throws if an output cannot be written, or would replace an entry, a suite or another output.
  void require_safe(const std::vector<os::NamedPath>& outputs) const;

  std::vector<std::string> entries;
  std::vector<std::string> suites;
  Settings settings;
  /// Gets whole lines about the files that a folder's search leaves out.
  std::function<void(std::string_view)> note = nullptr;
};

/// Those whose name matches one of the patterns, or all if there are none. Throws `UsageError` if a pattern matches
/// none, and `sim::BadSuite` if one of them lacks its entry.
std::vector<Program> only(std::vector<Program> programs, const std::vector<std::string>& patterns);

}  // namespace hopacsota::driver

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sched/outcome.h"

namespace hopacsota::sim {

/// One row of a suite. Its paths have been joined to the suite's folder, and what is empty is not expected.
struct Case {
  /// The `case` column, or else the entry.
  std::string name;
  std::string entry;
  /// The suite's path, and `file:line` of the row.
  std::string suite;
  std::string origin;
  /// The non-empty cells of all other columns (`backend`, `dialect`, `validation`), by lower-case header.
  std::map<std::string, std::string> settings;

  std::string status;
  /// A path, or `sha256:` and a hash.
  std::string expected;
  /// A path, or empty for no prints. Absent if the suite has no such column.
  std::optional<std::string> prints;
  /// `file:line:column`, as the suite wrote it.
  std::string error_at;
  std::optional<int> exit_code;

  /// A setting in lower case, or an empty string.
  std::string setting(const std::string& column) const;
};

/// A file of a suite is unreadable or malformed. The message names the place.
class BadSuite : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads a `cases.tsv`. Throws `BadSuite`.
std::vector<Case> read_suite(const std::filesystem::path& path);

/// Throws `BadSuite` unless the row's entry can be read. A golden that cannot be fails only its own row.
void require_files(const Case& row);

/// All that the row expects, whatever folder it lies in.
std::string expectations_of(const Case& row);

/// Says how an outcome falls short of what its row expects, if it does. Throws `BadSuite` for a golden in UTF-16.
std::optional<std::string> unmet_expectation(const Case& row, const sched::Outcome& outcome);

}  // namespace hopacsota::sim

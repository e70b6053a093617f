#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hopacsota::driver {

/// One `key = value` or `key = [values]`, with whole numbers in decimal.
struct ProjectKey {
  /// With `-` for each `_`.
  std::string name;
  std::vector<std::string> values;
  /// ``file:line: key `name` ``, for messages.
  std::string place;
};

/// The nearest `hopacsota.toml` beside or above the entry, or an empty path.
std::filesystem::path find_project_file(const std::string& entry);

/// Throws `UsageError`.
std::vector<ProjectKey> read_project_file(const std::filesystem::path& file);

}  // namespace hopacsota::driver

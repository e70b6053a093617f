#pragma once

// `--save-outcomes`: each side of a difference as a folder of four files, for `diff -r` and other tools.

#include <filesystem>
#include <set>
#include <string>

#include "sched/outcome.h"

namespace hopacsota::tool {

class OutcomeFolder {
 public:
  /// Makes the folder, so that long work is not done in vain. Throws `UsageError`.
  explicit OutcomeFolder(const std::string& path);

  /// The sides that follow are this program's. Its output goes in a file of that name.
  void begin(std::string_view program, std::string output_file);
  void save(std::string_view side, const sched::Outcome& outcome) const;

 private:
  std::filesystem::path root_;
  std::set<std::string> taken_;
  std::string output_file_;
  std::filesystem::path folder_;
};

/// A name as a part of a path, which leads nowhere else and is no flag or formula.
std::string plain_file_name(std::string_view name);
/// Throws `UsageError`.
void make_folders(const std::filesystem::path& path);

}  // namespace hopacsota::tool

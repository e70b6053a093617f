#pragma once

// `--save-outcomes`: each side of a difference as a folder of four files, for `diff -r` and other tools.

#include <filesystem>
#include <set>
#include <string>

#include "driver/programs.h"

namespace hopacsota::driver {

class OutcomeFolder {
 public:
  /// Makes the folder, so that long work is not done in vain. Throws `UsageError`.
  explicit OutcomeFolder(const std::string& path);

  /// The sides that follow are this program's.
  void begin(const Program& program);
  void save(std::string_view side, const sched::Outcome& outcome) const;
  /// What its row expects, as far as that is text.
  void save_expected() const;

 private:
  std::filesystem::path root_;
  std::set<std::string> taken_;
  const Program* program_ = nullptr;
  std::filesystem::path folder_;
};

/// A name as a part of a path, which leads nowhere else and is no flag or formula.
std::string plain_file_name(std::string_view name);
/// Throws `UsageError`.
void make_folders(const std::filesystem::path& path);

}  // namespace hopacsota::driver

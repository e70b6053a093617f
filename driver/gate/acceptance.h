#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driver/programs.h"
#include "sim/explore/suite_draft.h"

namespace hopacsota::driver {

/// `check --accept`: makes a suite and its goldens say what the programs give now. It refers to the selection.
class Acceptance {
 public:
  /// The selection must name one suite, which need not exist. Throws `UsageError` and `sim::BadSuite`.
  explicit Acceptance(const Selection& selection);

  /// The suite's rows, and the entries that have none.
  std::vector<Program> programs() const;

  /// Takes the outcome of each program that has one, and says what has changed, in whole lines. Nothing is written
  /// before all of it is known to be writable.
  std::string accept(std::span<const Program> programs, std::span<const std::optional<sched::Outcome>> outcomes);

 private:
  /// A row's two kinds of golden.
  struct Golden {
    std::string column;
    /// Empty if the row has none yet.
    std::string path;
    std::string_view extension;
    const std::string& text;
  };

  std::size_t add_row(const Program& program);
  /// Returns what has changed.
  std::vector<std::string> update_row(std::size_t row, const Program& program, const sched::Outcome& outcome);
  std::string update_golden(std::size_t row, const Program& program, const Golden& golden);
  /// Whether every row that names the file is to have this text in it.
  bool may_replace(const std::string& path, const std::string& text) const;
  std::filesystem::path fresh_path(const Program& program, const Golden& golden) const;
  std::string cell_for(const std::filesystem::path& path) const;

  const Selection& selection_;
  std::filesystem::path path_;
  sim::SuiteDraft draft_;
  /// What the accepted rows of the suite give, by their origins.
  std::map<std::string, const sched::Outcome*> accepted_;
  /// The rows that name each golden, by its canonical path, and which part of their outcome it holds.
  std::multimap<std::filesystem::path, std::pair<const sim::Case*, std::string sched::Outcome::*>> users_;
  std::map<std::filesystem::path, std::string> files_;
};

}  // namespace hopacsota::driver

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/explore/rows.h"
#include "sim/explore/suite.h"

namespace hopacsota::sim {

/// A suite that is being changed. All that is not changed keeps its bytes: a title, other columns, quotes, line ends.
class SuiteDraft {
 public:
  /// A file that is absent or blank gets these columns. Throws `BadSuite`.
  SuiteDraft(const std::filesystem::path& path, const std::vector<std::string>& columns);
  SuiteDraft(const SuiteDraft&) = delete;
  SuiteDraft& operator=(const SuiteDraft&) = delete;

  /// The rows that it had.
  const std::vector<Case>& cases() const { return cases_; }
  bool has_column(const std::string& column) const;

  /// Returns the number of a new last row.
  std::size_t add_row();
  /// Adds the column on the right, if there is none and the value is not empty.
  void set(std::size_t row, const std::string& column, const std::string& value);

  std::string text() const;

 private:
  struct Line {
    /// Where it stands in the file; empty for a new row.
    std::string_view place;
    std::vector<std::string> cells;
  };

  static Line line_of(const Rows& rows);

  std::string text_;
  Rows::Cells columns_;
  Line header_;
  std::vector<Line> rows_;
  std::vector<Case> cases_;
};

}  // namespace hopacsota::sim

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::sim {

/// The rows of tab-separated text. A cell may be quoted, as spreadsheets do when it holds a quote, a tab or a newline.
/// Errors are `BadSuite`s.
class Rows {
 public:
  using Cells = std::vector<std::string>;

  Rows(std::string_view text, std::string file);

  /// The next row that is not blank, without the empty cells at its end. There are none after the last row.
  Cells next();

  /// `file:line` of that row.
  std::string origin() const;
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  bool skip(std::string_view prefix);
  std::string_view take_until(std::string_view ends);
  std::string cell();
  std::optional<std::string> quoted_cell();

  std::string_view text_;
  std::string file_;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
};

}  // namespace hopacsota::sim

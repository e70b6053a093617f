#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/explore/suite.h"

namespace hopacsota::sim {

/// The rows of tab-separated text. A cell may be quoted, as spreadsheets do when it holds a quote, a tab or a newline.
/// Errors are `BadSuite`s.
class Rows {
 public:
  using Cells = std::vector<std::string>;

  Rows(std::string_view text, std::string file);

  /// The next row that is not blank, without the empty cells at its end. There are none after the last row.
  Cells next();

  /// All the cells of that row, as they stand in the text.
  const std::vector<std::string_view>& written() const { return written_; }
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
  std::vector<std::string_view> written_;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
};

/// The names of the columns. What is above the header is a title.
Rows::Cells read_header(Rows& rows, const std::filesystem::path& suite);
/// The case in the row that was read last.
Case read_case(const Rows::Cells& header, const Rows::Cells& cells, const Rows& rows,
               const std::filesystem::path& suite);

}  // namespace hopacsota::sim

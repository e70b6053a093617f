#include "sim/explore/suite_draft.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "os/files.h"

namespace hopacsota::sim {
namespace {

std::string written_cell(const std::string& value) {
  if (!value.starts_with('"') && value.find_first_of("\t\r\n") == std::string::npos) return value;
  std::string quoted = "\"";
  for (const char letter : value) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

SuiteDraft::SuiteDraft(const std::filesystem::path& path, const std::vector<std::string>& columns) {
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) text_ = os::read_file(path);
  if (Rows(text_, path).next().empty()) text_ = fmt::format("{}\n", fmt::join(columns, "\t"));
  Rows rows(text_, path);
  columns_ = read_header(rows, path);
  header_ = line_of(rows);
  for (Rows::Cells cells = rows.next(); !cells.empty(); cells = rows.next()) {
    cases_.push_back(read_case(columns_, cells, rows, path));
    rows_.push_back(line_of(rows));
  }
}

SuiteDraft::Line SuiteDraft::line_of(const Rows& rows) {
  const std::vector<std::string_view>& cells = rows.written();
  return {{cells.front().data(), cells.back().data() + cells.back().size()}, {cells.begin(), cells.end()}};
}

bool SuiteDraft::has_column(const std::string& column) const { return std::ranges::count(columns_, column) > 0; }

std::size_t SuiteDraft::add_row() {
  rows_.emplace_back();
  return rows_.size() - 1;
}

void SuiteDraft::set(std::size_t row, const std::string& column, const std::string& value) {
  const auto put = [](Line& line, std::size_t index, const std::string& text) {
    line.cells.resize(std::max(line.cells.size(), index + 1));
    line.cells[index] = written_cell(text);
  };
  if (!has_column(column)) {
    if (value.empty()) return;
    put(header_, columns_.size(), column);
    columns_.push_back(column);
  }
  put(rows_[row], std::ranges::find(columns_, column) - columns_.begin(), value);
}

std::string SuiteDraft::text() const {
  const std::string_view after_header = std::string_view(text_).substr(header_.place.end() - text_.data());
  const std::string_view line_end = after_header.starts_with("\r\n") ? "\r\n"
                                    : after_header.starts_with('\r') ? "\r"
                                                                     : "\n";
  std::string text;
  const char* copied = text_.data();
  const auto rewrite = [&](const Line& line) {
    text.append(copied, line.place.data()).append(fmt::format("{}", fmt::join(line.cells, "\t")));
    copied = line.place.data() + line.place.size();
  };
  rewrite(header_);
  for (std::size_t row = 0; row < cases_.size(); ++row) rewrite(rows_[row]);
  text.append(copied, text_.data() + text_.size());
  for (std::size_t row = cases_.size(); row < rows_.size(); ++row) {
    if (!text.ends_with('\n') && !text.ends_with('\r')) text += line_end;
    std::vector<std::string> cells = rows_[row].cells;
    cells.resize(columns_.size());
    text += fmt::format("{}{}", fmt::join(cells, "\t"), line_end);
  }
  return text;
}

}  // namespace hopacsota::sim

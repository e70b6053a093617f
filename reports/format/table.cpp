#include "reports/format/table.h"

#include <utf8proc.h>

#include <algorithm>

namespace hopacsota::reports {
namespace {

/// Calls `visit(code_point, bytes)` for each character. A byte that is not UTF-8 has the code point -1.
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = -1;
    const auto length = std::max<utf8proc_ssize_t>(
        1, utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code));
    visit(code, text.substr(0, length));
    text.remove_prefix(length);
  }
}

using Row = std::vector<std::string>;

/// The header and then the rows, escaped, each as long as the header.
std::vector<Row> escaped_rows(const Table& table, std::string (*escape)(std::string_view)) {
  std::vector<Row> rows(table.rows.size() + 1, Row(table.columns.size()));
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    rows[0][column] = escape(table.columns[column].title);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (column < table.rows[row].size()) rows[row + 1][column] = escape(table.rows[row][column]);
    }
  }
  return rows;
}

std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  const std::size_t start = cell.find_first_not_of(' ');
  if (start != std::string::npos && cell.find_first_of("=+-@") == start) cell.insert(0, 1, '\'');
  // Some spreadsheets cut at semicolons too.
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for_each_character(text, [&](utf8proc_int32_t code, std::string_view bytes) {
    // XML forbids these two, as it does control characters.
    const bool is_noncharacter = code == 0xFFFE || code == 0xFFFF;
    result += code < 0 || is_noncharacter || utf8proc_category(code) == UTF8PROC_CATEGORY_CC ? "\uFFFD" : bytes;
  });
  return result;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](utf8proc_int32_t code, std::string_view) { width += utf8proc_charwidth(code); });
  return width;
}

std::vector<std::string> broken(std::string_view line, std::size_t width) {
  std::vector<std::string> pieces(1);
  std::size_t taken = 0;
  for_each_character(line, [&](utf8proc_int32_t code, std::string_view bytes) {
    if (taken + utf8proc_charwidth(code) > width) {
      std::string& full = pieces.back();
      const std::size_t space = code == ' ' ? full.size() : full.rfind(' ');
      const bool has_space = space != std::string::npos && space > full.find_first_not_of("-+| ");
      std::string rest = has_space ? full.substr(std::min(space + 1, full.size())) : "";
      if (has_space) full.erase(space);
      taken = display_width(rest);
      pieces.push_back(std::move(rest));
      if (code == ' ') return;
    }
    pieces.back() += bytes;
    taken += utf8proc_charwidth(code);
  });
  return pieces;
}

std::string markdown_escaped(std::string_view text) {
  std::string result;
  for (const char character : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$#").find(character) != std::string_view::npos) result += '\\';
    result += character;
  }
  return result;
}

std::string grouped(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (auto end = std::ssize(text) - 3; end > 0; end -= 3) text.insert(end, 1, ',');
  return text;
}

std::string terminal_text(const Table& table) {
  std::vector<Row> rows = escaped_rows(table, printable);
  std::vector<std::size_t> widths(table.columns.size());
  Row rule;
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (const Row& row : rows) widths[column] = std::max(widths[column], display_width(row[column]));
    rule.emplace_back(widths[column], '-');
  }
  rows.insert(rows.begin() + 1, rule);
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      text += table.columns[column].align == Align::right ? padding + row[column] : row[column] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string markdown_text(const Table& table) {
  std::vector<Row> rows = escaped_rows(table, markdown_escaped);
  Row rule;
  for (const Table::Column& column : table.columns) rule.emplace_back(column.align == Align::right ? "--:" : "---");
  rows.insert(rows.begin() + 1, rule);
  std::string text;
  for (const Row& row : rows) {
    for (const std::string& cell : row) text.append("| ").append(cell).push_back(' ');
    text += "|\n";
  }
  return text;
}

std::string csv_text(const Table& table) {
  std::string text;
  for (const Row& row : escaped_rows(table, csv_cell)) {
    for (const std::string& cell : row) text.append(cell).push_back(',');
    text.back() = '\n';
  }
  return text;
}

}  // namespace hopacsota::reports

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hopacsota::reports {

enum class Align : std::uint8_t { left, right };

/// Cells are plain text, which each format escapes in its own way. A row may be shorter than the header.
struct Table {
  struct Column {
    std::string title;
    Align align = Align::left;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows = {};
};

/// Aligned columns under a ruled header.
std::string terminal_text(const Table& table);
std::string markdown_text(const Table& table);
/// RFC 4180. A cell that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_text(const Table& table);

/// The text with U+FFFD for each control character and each byte that is not UTF-8.
std::string printable(std::string_view text);
/// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);
/// A printable line in pieces that are no wider than this, broken at spaces where there are any.
std::vector<std::string> broken(std::string_view line, std::size_t width);
std::string markdown_escaped(std::string_view text);

/// `1,234,567`.
std::string grouped(std::uint64_t number);

}  // namespace hopacsota::reports

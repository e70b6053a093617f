#include "sim/explore/rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "os/files.h"

namespace hopacsota::sim {
namespace {

constexpr std::string_view cell_ends = "\t\r\n";

std::string trimmed(std::string_view text) {
  for (const std::string_view space : {" ", "\u00A0", " "}) {
    while (text.starts_with(space)) text.remove_prefix(space.size());
    while (text.ends_with(space)) text.remove_suffix(space.size());
  }
  return std::string(text);
}

}  // namespace

Rows::Rows(std::string_view text, std::string file) : text_(os::without_byte_order_mark(text)), file_(std::move(file)) {
  if (text_.find('\0') != std::string_view::npos) throw BadSuite(file_ + ": this is not UTF-8 text; save it as that");
}

Rows::Cells Rows::next() {
  Cells cells;
  while (cells.empty() && !text_.empty()) {
    row_line_ = line_++;
    written_.clear();
    do {
      const char* start = text_.data();
      cells.push_back(cell());
      written_.emplace_back(start, text_.data());
    } while (skip("\t"));
    skip("\r");
    skip("\n");
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }
  return cells;
}

std::string Rows::origin() const { return fmt::format("{}:{}", file_, row_line_); }

void Rows::refuse(std::string_view why) const { throw BadSuite(fmt::format("{}: {}", origin(), why)); }

bool Rows::skip(std::string_view prefix) {
  if (!text_.starts_with(prefix)) return false;
  text_.remove_prefix(prefix.size());
  return true;
}

std::string_view Rows::take_until(std::string_view ends) {
  const std::string_view taken = text_.substr(0, text_.find_first_of(ends));
  text_.remove_prefix(taken.size());
  return taken;
}

std::string Rows::cell() {
  const std::string_view start = text_;
  if (const std::optional<std::string> value = quoted_cell()) {
    line_ += std::ranges::count(*value, '\n');
    return trimmed(*value);
  }
  text_ = start;
  return trimmed(take_until(cell_ends));
}

/// Nothing if the cell's first quote is only a character that someone typed.
std::optional<std::string> Rows::quoted_cell() {
  if (!skip("\"")) return std::nullopt;
  std::string value;
  while (true) {
    value += take_until("\"");
    if (!skip("\"")) return std::nullopt;
    if (!skip("\"")) break;
    value += '"';
  }
  const bool ends_at_quote = trimmed(take_until(cell_ends)).empty();
  const bool holds_rows = value.find('\t') != std::string::npos && value.find_first_of("\r\n") != std::string::npos;
  return ends_at_quote && !holds_rows ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace hopacsota::sim

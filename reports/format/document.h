#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reports/format/table.h"

namespace hopacsota::reports {

struct Heading {
  /// From 1.
  int level;
  std::string text;
};

struct Paragraph {
  std::string text;
};

/// Markup that only a page shows. Whoever makes one escapes the text in it.
struct Figure {
  std::string svg;
};

/// A report, before it has a format. All its text is plain, and each format escapes it.
using Document = std::vector<std::variant<Heading, Paragraph, Table, Figure>>;

std::string terminal_text(const Document& document);
std::string markdown_text(const Document& document);
/// A whole page, which loads nothing.
std::string html_text(const Document& document, std::string_view title, std::string_view style = {},
                      std::string_view script = {});

/// For an element's content or a quoted attribute.
std::string html_escaped(std::string_view text);

}  // namespace hopacsota::reports

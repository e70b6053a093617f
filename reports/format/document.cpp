#include "reports/format/document.h"

#include <fmt/core.h>

namespace hopacsota::reports {
namespace {

constexpr std::string_view page_style = R"(
:root { color-scheme: light dark; --text: #1c2330; --faint: #5c6675; --rule: #d5dae2; --paper: #fff; }
@media (prefers-color-scheme: dark) { :root { --text: #e3e7ee; --faint: #9aa5b5; --rule: #39414e; --paper: #14181f; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--paper); }
main { max-width: 1200px; margin: 2em auto; padding: 0 1em; }
h1, h2, h3, p { overflow-wrap: anywhere; }
h2 { margin-top: 1.8em; }
.table, figure { overflow-x: auto; margin: 1em 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2em .7em; text-align: left; vertical-align: top; border-bottom: 1px solid var(--rule); }
th { color: var(--faint); font-weight: 600; }
td { overflow-wrap: anywhere; min-width: 4.5em; }
.right { text-align: right; min-width: 0; }
td.right { white-space: nowrap; }
)";

struct TerminalFormat {
  std::string operator()(const Heading& heading) const {
    const std::string text = printable(heading.text);
    return heading.level == 1 ? fmt::format("{}\n{}\n", text, std::string(display_width(text), '=')) : text + ":\n";
  }
  std::string operator()(const Paragraph& paragraph) const { return printable(paragraph.text) + '\n'; }
  std::string operator()(const Table& table) const { return terminal_text(table); }
  std::string operator()(const Figure& /*figure*/) const { return {}; }
};

struct MarkdownFormat {
  std::string operator()(const Heading& heading) const {
    return fmt::format("{} {}\n", std::string(heading.level, '#'), markdown_escaped(heading.text));
  }
  std::string operator()(const Paragraph& paragraph) const { return markdown_escaped(paragraph.text) + '\n'; }
  std::string operator()(const Table& table) const { return markdown_text(table); }
  std::string operator()(const Figure& /*figure*/) const { return {}; }
};

struct HtmlFormat {
  std::string operator()(const Heading& heading) const {
    return fmt::format("<h{0}>{1}</h{0}>\n", heading.level, html_escaped(heading.text));
  }
  std::string operator()(const Paragraph& paragraph) const {
    return fmt::format("<p>{}</p>\n", html_escaped(paragraph.text));
  }
  std::string operator()(const Table& table) const {
    const auto cell = [&](std::string_view tag, std::size_t column, std::string_view text) {
      const char* style = table.columns[column].align == Align::right ? " class=\"right\"" : "";
      return fmt::format("<{0}{1}>{2}</{0}>", tag, style, html_escaped(text));
    };
    std::string text = "<div class=\"table\"><table>\n<tr>";
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      text += cell("th", column, table.columns[column].title);
    }
    for (const std::vector<std::string>& row : table.rows) {
      text += "</tr>\n<tr>";
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        text += cell("td", column, column < row.size() ? row[column] : "");
      }
    }
    return text + "</tr>\n</table></div>\n";
  }
  std::string operator()(const Figure& figure) const { return fmt::format("<figure>{}</figure>\n", figure.svg); }
};

/// With an empty line between blocks.
template <class Format>
std::string joined(const Document& document, Format format) {
  std::string text;
  for (const auto& block : document) {
    const std::string part = std::visit(format, block);
    if (!text.empty() && !part.empty()) text += '\n';
    text += part;
  }
  return text;
}

}  // namespace

std::string terminal_text(const Document& document) { return joined(document, TerminalFormat{}); }

std::string markdown_text(const Document& document) { return joined(document, MarkdownFormat{}); }

std::string html_text(const Document& document, std::string_view title, std::string_view style,
                      std::string_view script) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}{}</style>
</head>
<body><main>
{}</main>
<script>{}</script>
</body>
</html>
)",
                     html_escaped(title), page_style, style, joined(document, HtmlFormat{}), script);
}

std::string html_escaped(std::string_view text) {
  std::string result;
  for (const char character : printable(text)) {
    switch (character) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      case '\'': result += "&#39;"; break;
      default: result += character;
    }
  }
  return result;
}

}  // namespace hopacsota::reports

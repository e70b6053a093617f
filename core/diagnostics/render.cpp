#include "core/diagnostics/render.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <nlohmann/json.hpp>

#include "core/diagnostics/trace.h"

namespace hopacsota::core {
namespace {

std::string_view spelling(Severity severity) { return severity == Severity::error ? "error" : "warning"; }
std::string_view code_of(const Diagnostic& diagnostic) {
  return error_codes[static_cast<std::size_t>(diagnostic.code)].code;
}

/// Text that a terminal shows as it is, and the columns that it takes.
struct Shown {
  std::string text;
  std::size_t width = 0;
};

Shown shown(std::string_view text) {
  Shown result;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
    const bool is_plain = length > 0 && (point == '\n' || utf8proc_category(point) != UTF8PROC_CATEGORY_CC);
    result.text += is_plain ? text.substr(0, length) : (point == '\t' ? " " : "\uFFFD");
    result.width += is_plain ? utf8proc_charwidth(point) : 1;
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return result;
}

/// The start or the end of a text, cut between two characters if it is long.
std::string head(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  while (longest > 0 && (text[longest] & 0xC0) == 0x80) --longest;
  return std::string(text.substr(0, longest)) + "...";
}

std::string tail(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  while (longest > 0 && (text[text.size() - longest] & 0xC0) == 0x80) --longest;
  return "..." + std::string(text.substr(text.size() - longest));
}

class TextWriter {
 public:
  TextWriter(const Sources& sources, bool coloured, std::string& text)
      : sources_(sources), coloured_(coloured), text_(text) {}

  void write(const Diagnostic& diagnostic) {
    const std::string_view accent = diagnostic.severity == Severity::error ? "1;31" : "1;33";
    text_ += styled(accent, fmt::format("{}[{}]", spelling(diagnostic.severity), code_of(diagnostic)));
    text_ += styled("1", ": " + shown(diagnostic.message).text) + "\n";
    margin_ = " ";
    if (diagnostic.span.file != FileId::none) write_snippet(diagnostic.span, accent);
    if (!diagnostic.expected.empty()) write_note("expected", diagnostic.expected);
    if (!diagnostic.observed.empty()) write_note("observed", diagnostic.observed);
    for (const std::string& note : diagnostic.notes) write_note("note", note);
    if (!diagnostic.trace.empty()) write_note("trace", "innermost first");
    for (const TraceLine& line : fold_trace(diagnostic.trace))
      text_ += fmt::format("{}     {}\n", margin_, trace_text(line));
  }

 private:
  static constexpr std::string_view frame_style = "1;34";
  static constexpr std::size_t longest_part = 120;

  std::string styled(std::string_view style, std::string_view text) const {
    return coloured_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  void write_snippet(Span span, std::string_view accent) {
    const Location location = sources_.locate(span.file, span.begin);
    const std::string number = std::to_string(location.line);
    margin_.assign(number.size(), ' ');
    const std::string_view line = location.text;
    const std::size_t begin = std::min(span.begin - location.start, line.size());
    const std::size_t end = std::clamp(std::max(span.end, span.begin) - location.start, begin, line.size());
    const Shown before = shown(tail(line.substr(0, begin), longest_part));
    const Shown marked = shown(head(line.substr(begin, end - begin), longest_part));
    const std::string bar = styled(frame_style, margin_ + " |");
    text_ +=
        fmt::format("{}{} {}\n{}\n", margin_, styled(frame_style, "-->"), shown(sources_.position(span)).text, bar);
    text_ += fmt::format("{} {}{}{}\n", styled(frame_style, number + " |"), before.text, marked.text,
                         shown(head(line.substr(end), longest_part)).text);
    text_ += fmt::format("{} {:{}}{}\n", bar, "", before.width,
                         styled(accent, std::string(std::max<std::size_t>(marked.width, 1), '^')));
  }

  void write_note(std::string_view label, std::string_view note) {
    text_ += fmt::format("{} {} {}: {}\n", margin_, styled(frame_style, "="), styled("1", label), shown(note).text);
  }

  std::string trace_text(const TraceLine& line) const {
    if (line.hidden == 0) {
      std::string_view source = sources_.locate(line.frame.file, line.frame.begin).text;
      source.remove_prefix(std::min(source.find_first_not_of(' '), source.size()));
      return shown(sources_.position(line.frame) + ": " + head(source, longest_part / 2)).text;
    }
    if (line.period == 0) return fmt::format("... {} more", line.hidden);
    return fmt::format("... the {} above, {} more times",
                       line.period == 1 ? "frame" : fmt::format("{} frames", line.period), line.hidden / line.period);
  }

  const Sources& sources_;
  bool coloured_;
  std::string& text_;
  std::string margin_;
};

using Json = nlohmann::ordered_json;

Json span_json(Span span, const Sources& sources) {
  if (span.file == FileId::none) return nullptr;
  const Location begin = sources.locate(span.file, span.begin);
  const Location end = sources.locate(span.file, std::max(span.begin, span.end));
  return {{"file", sources[span.file].path},
          {"line", begin.line},
          {"column", begin.column},
          {"end_line", end.line},
          {"end_column", end.column}};
}

std::string json_line(const Diagnostic& diagnostic, const Sources& sources) {
  const auto optional = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json trace = Json::array();
  for (const TraceLine& line : fold_trace(diagnostic.trace))
    trace.push_back(line.hidden == 0 ? span_json(line.frame, sources) : Json{{"hidden", line.hidden}});
  const Json object = {{"severity", spelling(diagnostic.severity)},
                       {"code", code_of(diagnostic)},
                       {"message", diagnostic.message},
                       {"span", span_json(diagnostic.span, sources)},
                       {"expected", optional(diagnostic.expected)},
                       {"observed", optional(diagnostic.observed)},
                       {"notes", diagnostic.notes},
                       {"trace", trace}};
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string render(std::span<const Diagnostic> diagnostics, const Sources& sources, DiagnosticsFormat format) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (format == DiagnosticsFormat::json) {
      text += json_line(diagnostic, sources);
      continue;
    }
    if (!text.empty()) text += '\n';
    TextWriter(sources, format == DiagnosticsFormat::coloured_text, text).write(diagnostic);
  }
  return text;
}

}  // namespace hopacsota::core

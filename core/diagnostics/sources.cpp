#include "core/diagnostics/sources.h"

#include <fmt/core.h>

#include <algorithm>

namespace hopacsota::core {
namespace {

void normalize(std::string& text) {
  std::size_t from = 0;
  std::size_t to = 0;
  while (from < text.size()) {
    const std::size_t end = std::min(text.find('\r', from), text.size());
    std::char_traits<char>::move(&text[to], &text[from], end - from);
    to += end - from;
    if (end < text.size() && text[end + 1] != '\n') text[to++] = '\n';
    from = end + 1;
  }
  text.resize(to);
}

std::uint32_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

FileId Sources::add(std::string path, std::string text) {
  constexpr std::uint32_t between_milestones = 512;
  normalize(text);
  std::vector<std::uint32_t> line_starts;
  std::vector<SourceFile::Milestone> milestones;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    line_starts.push_back(start);
    end = std::min(text.find('\n', start), text.size());
    for (SourceFile::Milestone next{line_starts.back(), 0}; end - next.offset > between_milestones;) {
      next.characters += characters_in(std::string_view(text).substr(next.offset, between_milestones));
      next.offset += between_milestones;
      milestones.push_back(next);
    }
  }
  files_.push_back({std::move(path), std::move(text), std::move(line_starts), std::move(milestones)});
  return static_cast<FileId>(files_.size() - 1);
}

Location Sources::locate(FileId file, std::size_t offset) const {
  const SourceFile& source = (*this)[file];
  const auto next_line = std::ranges::upper_bound(source.line_starts, offset);
  const std::size_t start = next_line[-1];
  const std::string_view text =
      std::string_view(source.text)
          .substr(start, next_line == source.line_starts.end() ? std::string::npos : *next_line - 1 - start);
  const auto after = std::ranges::upper_bound(source.milestones, offset, {}, &SourceFile::Milestone::offset);
  const bool is_on_line = after != source.milestones.begin() && after[-1].offset > start;
  const std::size_t counted = is_on_line ? after[-1].offset - start : 0;
  const std::size_t characters =
      (is_on_line ? after[-1].characters : 0) + characters_in(text.substr(counted, offset - start - counted));
  return {static_cast<std::size_t>(next_line - source.line_starts.begin()), characters + 1, text, start};
}

std::string Sources::position(Span span) const {
  if (span.file == FileId::none) return {};
  const Location location = locate(span.file, span.begin);
  return fmt::format("{}:{}:{}", (*this)[span.file].path, location.line, location.column);
}

}  // namespace hopacsota::core

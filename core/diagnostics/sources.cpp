#include "core/diagnostics/sources.h"

#include <fmt/core.h>

#include <algorithm>

namespace hopacsota::core {
namespace {

void normalize(std::string& text) {
  std::size_t from = std::min(text.find('\r'), text.size());
  std::size_t to = from;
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

SourceFile::SourceFile(std::string shown_path, std::string contents)
    : path(std::move(shown_path)), text(std::move(contents)) {
  constexpr std::uint32_t between_milestones = 512;
  constexpr std::size_t bytes_per_short_line = 20;
  normalize(text);
  const std::string_view all = text;
  line_starts_.reserve(all.size() / bytes_per_short_line + 1);
  for (std::size_t start = 0, end = 0; start <= all.size(); start = end + 1) {
    line_starts_.push_back(start);
    end = std::min(all.find('\n', start), all.size());
    for (Milestone next{line_starts_.back(), 0}; end - next.offset > between_milestones;) {
      next.characters += characters_in(all.substr(next.offset, between_milestones));
      next.offset += between_milestones;
      milestones_.push_back(next);
    }
  }
}

Location SourceFile::locate(std::size_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const std::size_t start = next_line[-1];
  const std::string_view line = std::string_view(text).substr(
      start, next_line == line_starts_.end() ? std::string::npos : *next_line - 1 - start);
  const auto after = std::ranges::upper_bound(milestones_, offset, {}, &Milestone::offset);
  const bool is_on_line = after != milestones_.begin() && after[-1].offset > start;
  const std::size_t counted = is_on_line ? after[-1].offset - start : 0;
  const std::size_t characters =
      (is_on_line ? after[-1].characters : 0) + characters_in(line.substr(counted, offset - start - counted));
  return {static_cast<std::size_t>(next_line - line_starts_.begin()), characters + 1, line, start};
}

std::string SourceFile::position(std::size_t offset) const {
  const Location location = locate(offset);
  return fmt::format("{}:{}:{}", path, location.line, location.column);
}

FileId Sources::add(std::shared_ptr<const SourceFile> file) {
  files_.push_back(std::move(file));
  return static_cast<FileId>(files_.size() - 1);
}

FileId Sources::add(std::string path, std::string text) {
  return add(std::make_shared<const SourceFile>(std::move(path), std::move(text)));
}

std::string Sources::position(Span span) const {
  return span.file == FileId::none ? std::string() : (*this)[span.file].position(span.begin);
}

}  // namespace hopacsota::core

#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/span.h"

namespace hopacsota::core {

struct SourceFile {
  /// As diagnostics show it.
  std::string path;
  /// With no byte order mark, and `\n` as its only line end.
  std::string text;
  std::vector<std::uint32_t> line_starts;
  /// Places inside long lines, so that finding a column never reads far.
  struct Milestone {
    std::uint32_t offset;
    /// The characters of its line before it.
    std::uint32_t characters;
  };
  std::vector<Milestone> milestones;
};

/// A place as people count it: from 1, and in characters.
struct Location {
  std::size_t line;
  std::size_t column;
  /// The whole line, without its end, and where in the file that starts.
  std::string_view text;
  std::size_t start;
};

/// The files of one program. Their addresses are stable.
class Sources {
 public:
  FileId add(std::string path, std::string text);
  const SourceFile& operator[](FileId file) const { return files_[static_cast<std::size_t>(file)]; }
  const std::deque<SourceFile>& files() const { return files_; }

  Location locate(FileId file, std::size_t offset) const;
  /// `file:line:column`, counted from 1; empty for a span in no file.
  std::string position(Span span) const;

 private:
  std::deque<SourceFile> files_;
};

}  // namespace hopacsota::core

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/span.h"

namespace hopacsota::core {

/// A place as people count it: from 1, and in characters.
struct Location {
  std::size_t line;
  std::size_t column;
  /// The whole line, without its end, and where in the file that starts.
  std::string_view text;
  std::size_t start;
};

class SourceFile {
 public:
  SourceFile(std::string shown_path, std::string contents);

  Location locate(std::size_t offset) const;
  /// `file:line:column`, counted from 1.
  std::string position(std::size_t offset) const;
  std::size_t line_count() const { return line_starts_.size(); }

  /// As diagnostics show it.
  std::string path;
  /// With no byte order mark, and `\n` as its only line end.
  std::string text;

 private:
  /// A place inside a long line, so that finding a column never reads far.
  struct Milestone {
    std::uint32_t offset;
    /// The characters of its line before it.
    std::uint32_t characters;
  };

  std::vector<std::uint32_t> line_starts_;
  std::vector<Milestone> milestones_;
};

/// The files of one program. Their addresses are stable.
class Sources {
 public:
  FileId add(std::shared_ptr<const SourceFile> file);
  FileId add(std::string path, std::string text);
  const SourceFile& operator[](FileId file) const { return *files_[static_cast<std::size_t>(file)]; }
  const std::vector<std::shared_ptr<const SourceFile>>& files() const { return files_; }

  Location locate(FileId file, std::size_t offset) const { return (*this)[file].locate(offset); }
  /// Empty for a span in no file.
  std::string position(Span span) const;

 private:
  std::vector<std::shared_ptr<const SourceFile>> files_;
};

}  // namespace hopacsota::core

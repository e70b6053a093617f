#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "core/base/span.h"

namespace hopacsota::core {

struct SourceFile {
  /// As diagnostics show it.
  std::string path;
  std::string text;
};

/// The files of one program. Their addresses are stable.
class Sources {
 public:
  FileId add(std::string path, std::string text);
  const SourceFile& operator[](FileId file) const { return files_[static_cast<std::size_t>(file)]; }

  /// `file:line:column`, counted from 1; empty for a span in no file.
  std::string position(Span span) const;

 private:
  std::deque<SourceFile> files_;
};

}  // namespace hopacsota::core

#pragma once

#include <cstdint>

namespace hopacsota::core {

enum class FileId : std::uint32_t { none = UINT32_MAX };

/// A range of bytes in a source file.
struct Span {
  FileId file = FileId::none;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool operator==(const Span&) const = default;
};

}  // namespace hopacsota::core

#pragma once

#include <span>
#include <string_view>

namespace hopacsota::core::stdlib {

struct File {
  /// Relative to the package's folder, with `/` between folders: `package.spiproj`, `am/main.spi`.
  std::string_view path;
  std::string_view text;
};

/// The bundled `core` package, sorted by path.
std::span<const File> files();

}  // namespace hopacsota::core::stdlib

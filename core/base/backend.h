#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace hopacsota::core {

enum class Backend : std::uint8_t { fsharp, c };

/// All in which the backends differ, outside their own folders.
struct BackendRow {
  Backend backend;
  /// As `--backend` takes it.
  std::string_view spelling;
  /// As prose and as a `BackendSwitch` name it.
  std::string_view language;
  std::string_view switch_name;
  /// The first is the default.
  std::array<std::string_view, 2> extensions;
  /// Its generator writes the globals, so those that evaluation emitted are not put before its text.
  bool collects_globals;
  /// A string is its bytes in UTF-8 at run time, rather than its UTF-16 code units, and folding must agree.
  bool strings_are_bytes;
};

inline constexpr std::array backends = {
    BackendRow{Backend::fsharp, "fsharp", "F#", "Fsharp", {".fsx", ".fs"}, false, false},
    BackendRow{Backend::c, "c", "C", "C", {".c", ".h"}, true, true},
};

constexpr const BackendRow& row_of(Backend backend) {
  return *std::ranges::find(backends, backend, &BackendRow::backend);
}

}  // namespace hopacsota::core

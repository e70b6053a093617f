#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/span.h"

namespace hopacsota::core {

/// Each phase lists its codes in a file of its own: HOPACSOTA_CODE(enumerator, stable code, title).
enum class ErrorCode : std::uint16_t {
#define HOPACSOTA_CODE(name, code, title) name,
#include "core/diagnostics/codes.def"
#undef HOPACSOTA_CODE
};

struct CodeInfo {
  std::string_view code;
  std::string_view title;
};

/// In the order of the enumeration.
inline constexpr std::array error_codes = {
#define HOPACSOTA_CODE(name, code, title) CodeInfo{code, title},
#include "core/diagnostics/codes.def"
#undef HOPACSOTA_CODE
};

enum class Severity : std::uint8_t { error, warning };

struct Diagnostic {
  ErrorCode code;
  Span span;
  std::string message;
  /// Each is shown unless it is empty.
  std::string expected = {};
  std::string observed = {};
  std::vector<std::string> notes = {};
  /// The calls that led here, outermost first.
  std::vector<Span> trace = {};
  Severity severity = Severity::error;
};

inline bool has_error(const std::vector<Diagnostic>& diagnostics) {
  return std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity) != diagnostics.end();
}

}  // namespace hopacsota::core

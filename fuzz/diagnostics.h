#pragma once

#include "core/base/utf8.h"
#include "core/diagnostics/render.h"
#include "fuzz/fuzzer.h"

namespace hopacsota::fuzz {

inline void require_sound(std::span<const core::Diagnostic> diagnostics, const core::Sources& sources) {
  for (const core::Diagnostic& diagnostic : diagnostics) {
    const core::Span span = diagnostic.span;
    require(span.begin <= span.end && span.end <= sources[span.file].text.size(), "a span lies in its file");
  }
  for (const core::DiagnosticsFormat format : {core::DiagnosticsFormat::text, core::DiagnosticsFormat::json}) {
    require(core::first_invalid_utf8(core::render(diagnostics, sources, format)) == std::string_view::npos,
            "diagnostics are UTF-8");
  }
}

}  // namespace hopacsota::fuzz

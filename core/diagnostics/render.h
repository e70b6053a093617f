#pragma once

#include <span>
#include <string>

#include "core/base/options.h"
#include "core/diagnostics/diagnostic.h"
#include "core/diagnostics/sources.h"

namespace hopacsota::core {

std::string render(std::span<const Diagnostic> diagnostics, const Sources& sources, DiagnosticsFormat format);

}  // namespace hopacsota::core

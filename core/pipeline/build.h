#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/options.h"
#include "core/pipeline/analysis.h"
#include "sched/engine.h"

namespace hopacsota::core {

/// Every status that a build can have.
inline constexpr std::array<std::string_view, 6> statuses = {"ok",         "package-error", "parse-error",
                                                             "type-error", "peval-error",   "codegen-error"};

/// A defect that can be put into a build, to show that the gate would catch it.
enum class Defect : std::uint8_t {
  none,
  /// Prints and globals come in the order of a hash table of names.
  name_order,
};

/// An analysis, with its code and the interner of that code's names: its own, or a copy's.
struct AnalysisView {
  const Analysis& analysis;
  const lowered::Code& code;
  sched::Interner& names;
};

/// Evaluates an analyzed program and generates its code; or reports why the analysis failed.
sched::Outcome compile(sched::Engine& engine, const AnalysisView& view, const BuildOptions& options, Defect defect);

inline sched::Outcome compile(sched::Engine& engine, const Analysis& analysis, const BuildOptions& options,
                              Defect defect = Defect::none) {
  return compile(engine, {analysis, analysis.code, analysis.names}, options, defect);
}

/// A whole build. Throws `UnreadableInput`.
inline sched::Outcome build(sched::Engine& engine, const BuildOptions& options) {
  return compile(engine, *analyze(engine, options), options);
}

}  // namespace hopacsota::core

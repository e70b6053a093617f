#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/options.h"
#include "core/code/code.h"
#include "core/diagnostics/diagnostic.h"
#include "core/diagnostics/sources.h"
#include "core/package/package.h"
#include "sched/engine.h"

namespace hopacsota::core {

/// What the front end makes of a program. It holds nothing of its engine, so many evaluations can share it.
struct Analysis {
  explicit Analysis(std::shared_ptr<sched::Interner> interner)
      : owned_names(std::move(interner)), names(*owned_names) {}

  std::shared_ptr<sched::Interner> owned_names;
  /// Evaluation adds the strings and symbols that it computes.
  sched::Interner& names;
  Sources sources;
  /// `ok`, `package-error`, `parse-error` or `type-error`.
  std::string status = "ok";
  /// In the order that they are shown. Under `ok` these are warnings.
  std::vector<Diagnostic> diagnostics;
  /// The output of the phase that `BuildOptions::emit` names, if it is one of the front end's.
  std::string emitted;
  lowered::Code code;
};

using package::UnreadableInput;

/// Loads, parses, checks and lowers the entry's package and those that it needs. Throws `UnreadableInput`.
std::shared_ptr<const Analysis> analyze(sched::Engine& engine, const BuildOptions& options);

}  // namespace hopacsota::core

#pragma once

#include <span>
#include <string>

#include "core/base/backend.h"
#include "core/base/dialect.h"
#include "core/codegen/drafting.h"
#include "core/diagnostics/diagnostic.h"
#include "core/residual/residual.h"
#include "sched/body.h"

namespace hopacsota::core::codegen {

/// What only the evaluator can do for a generator.
class Host {
 public:
  /// The variables that a value of the type is made of, numbered from 0. Opening a nominal can fill a type cell.
  virtual residual::Atoms open(residual::Type type) = 0;
  /// Short enough for a diagnostic.
  virtual std::string show(residual::Type type) = 0;
  /// Counts against the limit on steps.
  virtual void charge(std::size_t steps) = 0;
  /// Throws. The last place is the error's own, and those before it are the calls that lead there.
  virtual void fail(Diagnostic diagnostic, std::span<const residual::Place* const> places) = 0;

 protected:
  ~Host() = default;
};

struct Input {
  const residual::Specialization& main;
  residual::Place main_place;
  const BackendRow& backend;
  const Dialect& dialect;
  residual::Types& types;
  sched::Interner& names;
  /// The body of the engine in which the generator runs.
  sched::Body& body;
  Host& host;
  /// Made with the generator's own `drafter`.
  const DraftsKind& drafts;
};

struct Generator {
  Drafter drafter;
  /// Walks from `main`, on one thread.
  Output (*write)(const Input& input);
};

/// The globals that evaluation emitted go before its text.
extern const Generator fsharp_generator;
extern const Generator c_generator;
/// The residual itself, in no backend's language. It needs no drafts.
extern const Generator listing_generator;

}  // namespace hopacsota::core::codegen

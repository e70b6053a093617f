#pragma once

// The result of checking: side tables over the syntax, which tell the lowering all that the source leaves out.
//
// Top-down code is a `.spi` file but for `Real` bodies, builtins' arguments and `TypeOfTerm`s. There, and only there:
//   - `Annotate` and `AnnotatePattern` have done their work, and are lowered as their inner node;
//   - the `Forall`s at the top of a definition or a binding are skipped: `Note::foralls` takes their place.
// Bottom-up code has no notes. `Open` never needs lowering, as every name is resolved.

#include <deque>
#include <vector>

#include "core/diagnostics/diagnostic.h"
#include "core/infer/instance_set.h"
#include "core/syntax/ast.h"
#include "sched/support/arena.h"

namespace hopacsota::core::infer {

/// The arm of a generalized case runs inside `typecase subject with pattern => ...`.
struct CaseRefinement {
  const Type* subject;
  /// The pattern's metavariables.
  std::span<const Type* const> variables;
  const Type* pattern;
};

/// What inference adds to one term. Read its types through `solved`.
/// A `Variable` in them is in scope under its `spelling`, unless it has escaped from a higher-rank type.
struct Note {
  /// The type of a `DefaultLiteral`, `Function`, `JoinPoint` (of its body), `Macro` or `Array`.
  const Type* annotation = nullptr;
  /// What a `Variable`, or an `Apply` that picks a module's member, is applied to; or the types of an `Exists`
  /// that names none.
  std::span<const Type* const> type_arguments;
  /// The variables that the term is wrapped in a forall for, outermost first. They are noted on the first node below
  /// the source's own `Forall`s, in a definition, an instance, a `RecursiveBinding`, and the subject of a `Match`
  /// that binds a `Function` or a `Forall` to one name.
  std::span<const Type* const> foralls;
  /// On the body of a clause, outermost first. They go around all of the above.
  std::span<const CaseRefinement> refinements;
};

class CheckedFile {
 public:
  explicit CheckedFile(const syntax::Ast& file)
      : ast(&file), terms_(file.terms.size()), types_(file.types.size()), patterns_(file.patterns.size()) {}

  /// What a `Variable` or a `TypeVariable` names; none if it is the innermost local of that name.
  const Global* global(syntax::TermId id) const { return terms_[static_cast<std::size_t>(id)].global; }
  const Global* global(syntax::TypeId id) const { return types_[static_cast<std::size_t>(id)]; }
  /// None if inference adds nothing to the term.
  const Note* note(syntax::TermId id) const { return terms_[static_cast<std::size_t>(id)].note; }
  /// The type of a `DefaultLiteralPattern`.
  const Type* annotation(syntax::PatternId id) const { return patterns_[static_cast<std::size_t>(id)]; }

  const syntax::Ast* ast;
  /// What `main` means at the end of the file, if anything.
  const Global* main = nullptr;
  /// What the file defines, in source order.
  std::vector<const Global*> globals;

 private:
  friend class Checker;

  struct TermEntry {
    const Global* global = nullptr;
    Note* note = nullptr;
  };

  std::vector<TermEntry> terms_;
  std::vector<const Global*> types_;
  std::vector<const Type*> patterns_;
};

/// It points into its files' syntax and its dependencies, which must outlive it.
struct CheckedPackage {
  /// By file, and in source order within one. If there are any, here or in a dependency, nothing may be lowered.
  std::vector<Diagnostic> diagnostics;
  /// In the order of the package file.
  std::deque<CheckedFile> files;
  /// Every instance in force at the end of the package, its dependencies' included.
  Instances instances;
  /// The unions that have one layout for every index, its dependencies' included.
  std::vector<const Nominal*> erased_families;
  const Module* exports = nullptr;

  sched::Arena arena;
  std::deque<Module> modules;
};

}  // namespace hopacsota::core::infer

#pragma once

// The result of checking: side tables over the syntax, which tell the lowering all that the source leaves out.
//
// Top-down code is a `.spi` file but for `Real` bodies, builtins' arguments and `TypeOfTerm`s. There, and only there:
//   - `Annotate` and `AnnotatePattern` have done their work, and are lowered as their inner node;
//   - the `Forall`s at the top of a definition or a binding are skipped: `Note::foralls` takes their place.
// Bottom-up code has no notes. `Open` never needs lowering, as every name is resolved.

#include <optional>
#include <vector>

#include "core/base/dialect.h"
#include "core/diagnostics/diagnostic.h"
#include "core/diagnostics/sources.h"
#include "core/infer/instance_set.h"
#include "core/infer/layer.h"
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

/// What inference adds to one term. Read its types through `solution_of`.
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

/// The side tables of one definition, or of several in a row.
class Notes {
 public:
  Notes(const syntax::Ast& tree, std::span<const syntax::Definition> definitions, sched::Arena& arena)
      : ast(&tree),
        first_(definitions.front().first),
        terms_(table<TermEntry>(definitions.back().end.terms - first_.terms, arena)),
        types_(table<const Global*>(definitions.back().end.types - first_.types, arena)),
        patterns_(table<const Type*>(definitions.back().end.patterns - first_.patterns, arena)) {}

  /// What a `Variable` or a `TypeVariable` names; none if it is the innermost local of that name.
  const Global* global(syntax::TermId id) const { return entry(id).global; }
  const Global* global(syntax::TypeId id) const { return entry(id); }
  /// None if inference adds nothing to the term.
  const Note* note(syntax::TermId id) const { return entry(id).note; }
  /// The type of a `DefaultLiteralPattern`.
  const Type* annotation(syntax::PatternId id) const { return entry(id); }

  const syntax::Ast* ast;

 private:
  friend class Checker;

  struct TermEntry {
    const Global* global;
    Note* note;
  };

  template <class T>
  static T* table(std::size_t count, sched::Arena& arena) {
    const std::span<T> entries = arena.array<T>(count);
    std::uninitialized_value_construct(entries.begin(), entries.end());
    return entries.data();
  }

  TermEntry& entry(syntax::TermId id) const { return terms_[static_cast<std::uint32_t>(id) - first_.terms]; }
  const Global*& entry(syntax::TypeId id) const { return types_[static_cast<std::uint32_t>(id) - first_.types]; }
  const Type*& entry(syntax::PatternId id) const { return patterns_[static_cast<std::uint32_t>(id) - first_.patterns]; }

  syntax::NodeCounts first_;
  TermEntry* terms_;
  const Global** types_;
  const Type** patterns_;
};

/// What holds for all of a package's files.
struct Rules {
  const Dialect* dialect = &upstream_dialect;
  Primitive default_int = Primitive::i32;
  Primitive default_float = Primitive::f32;
  bool infers_recursion = false;
};

/// A statement that has terms to check: `inl`, `let` or `instance`.
struct Task {
  const syntax::Ast* ast;
  syntax::StatementKind kind;
  std::span<const syntax::Definition> definitions;
  Moment moment;
  /// Those in force, its own included.
  Instances instances;
  /// One for each definition, or else the instance.
  const TermGlobal* globals = nullptr;
  const Instance* instance = nullptr;
  /// What stands before the instance's body has an error.
  bool is_tainted = false;
};

struct DeclaredPackage;

/// Tasks of one file that follow each other, and are checked by one body.
struct Batch {
  const DeclaredPackage* package;
  /// Its position in the package's `batches`.
  std::uint32_t number;
  const SourceFile* source;
  const Layer* layer;
  bool is_top_down;
  std::span<const Task> tasks = {};
  /// How many definitions they have.
  std::uint32_t size = 0;
};

struct DeclaredFile {
  FileId file;
  /// What `main` means at the end of the file, if anything.
  const Global* main;
  /// What the file defines, in source order.
  std::span<const Global* const> globals;
};

/// All of a package but its terms, which are left to batches. It points into its files' syntax and its dependencies,
/// which must outlive it.
struct DeclaredPackage {
  Rules rules;
  /// Its position among the packages.
  std::uint32_t position = 0;
  /// If there are any, here, in a batch or in a dependency, nothing may be lowered.
  std::vector<Diagnostic> diagnostics;
  /// In the order of the package file.
  std::vector<DeclaredFile> files;
  /// In source order. One needs only those before it, and those of dependencies.
  std::vector<const Batch*> batches;
  /// Every instance in force at the end of the package, its dependencies' included.
  Instances instances;
  /// The unions that have one layout for every index, its dependencies' included.
  std::vector<const Nominal*> erased_families;
  const Module* exports = nullptr;
  std::uint32_t global_count = 0;
  sched::Arena arena;
};

struct CheckedTerm {
  /// None for a bottom-up term or an instance. It has no unknowns, so nothing ever changes it.
  const Type* type = nullptr;
  const Notes* notes = nullptr;
};

/// How much a package's batches have asked for.
struct Usage {
  std::size_t source_bytes = 0;
  std::size_t type_bytes = 0;
};

struct CheckedBatch {
  std::vector<Diagnostic> diagnostics;
  /// One for each definition.
  std::span<const CheckedTerm> terms;
  Usage usage;
  /// That of all the batches before it, if it has had to find that out.
  std::optional<Usage> earlier_usage;
  sched::Arena arena;
};

}  // namespace hopacsota::core::infer

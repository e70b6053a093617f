#pragma once

// A package is checked in two steps. `declare_package` walks it once, in order: it settles what every global name
// means, and checks the definitions of types, which need no term's type. That leaves the terms, which are most of the
// work, in batches. `check_batch` needs only the types of the terms that the batch mentions, so batches can run side by
// side.

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/infer/checked.h"
#include "core/package/package.h"
#include "sched/support/interner.h"
#include "sched/support/stack.h"

namespace hopacsota::core::infer {

/// What has been done since the last report. Each count is a function of the source alone.
struct Work {
  /// Nodes whose types were inferred, and nodes that only had their names resolved.
  std::size_t inferred_terms = 0;
  std::size_t resolved_terms = 0;
  /// Nodes of type expressions, and levels of walks over types.
  std::size_t type_visits = 0;
  /// Names that were put in a module or a layer.
  std::size_t names = 0;
  /// Nodes that were only looked at.
  std::size_t scanned_terms = 0;
  /// Aliases, nominals and prototypes.
  std::size_t type_definitions = 0;
};
using Progress = std::function<void(const Work&)>;

/// An entry under `packages:`.
struct Dependency {
  Name name;
  bool is_included = false;
  const DeclaredPackage* package = nullptr;
};

struct ParsedSource {
  const SourceFile* source;
  /// At least one.
  std::span<const syntax::Ast* const> parts;
};

struct PackageInput {
  Rules rules;
  std::uint32_t position = 0;
  /// Where two dependencies have an instance of one prototype and nominal, the package with the lower number wins.
  std::size_t precedence = 0;
  std::span<const package::Module> modules;
  /// They may have errors of their own.
  std::span<const Dependency> dependencies;
  /// The entry, if this is its package: the files after it are not checked, and it is the last of `files`.
  FileId last_file = FileId::none;
  /// Called once for each file, when its turn comes.
  std::function<ParsedSource(FileId)> syntax_of;
  /// Called between statements, and before `syntax_of`.
  Progress on_progress;
};

std::unique_ptr<const DeclaredPackage> declare_package(const PackageInput& input, sched::Interner& names,
                                                       sched::Stack& stack);

using ResultOf = std::function<const CheckedBatch&(const Batch&)>;

/// `on_progress` is called between statements, and before `result_of`.
std::unique_ptr<const CheckedBatch> check_batch(const Batch& batch, const ResultOf& result_of,
                                                const Progress& on_progress, sched::Interner& names,
                                                sched::Stack& stack);

/// A line for each top-level definition of the file, with its type or kind.
std::string print_types(const DeclaredFile& file, const ResultOf& result_of);

}  // namespace hopacsota::core::infer

#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/base/dialect.h"
#include "core/infer/checked.h"
#include "core/package/package.h"
#include "sched/support/interner.h"
#include "sched/support/stack.h"

namespace hopacsota::core::infer {

/// An entry under `packages:`.
struct Dependency {
  Name name;
  bool is_included = false;
  const CheckedPackage* package = nullptr;
};

struct CheckOptions {
  const Dialect* dialect = &upstream_dialect;
  Primitive default_int = Primitive::i32;
  Primitive default_float = Primitive::f32;
  bool infers_recursion = false;
  /// The entry, if this is its package: the files after it are not checked, and it is the last of `files`.
  FileId last_file = FileId::none;
  /// Where two dependencies have an instance of one prototype and nominal, the package with the lower number wins.
  std::size_t precedence = 0;
  /// Called once for each file, when its turn comes.
  std::function<const syntax::Ast&(FileId)> syntax_of;
  /// If set, it is called between statements with the number of nodes checked since the last call.
  std::function<void(std::size_t)> on_progress = {};
};

/// Checks a package. It only reads the files and the dependencies, which may have errors of their own.
std::shared_ptr<const CheckedPackage> check_package(std::span<const package::Module> modules,
                                                    std::span<const Dependency> dependencies,
                                                    const CheckOptions& options, sched::Interner& names,
                                                    sched::Stack& stack);

/// A line for each top-level definition of the file, with its type or kind.
std::string print_types(const CheckedFile& file);

}  // namespace hopacsota::core::infer

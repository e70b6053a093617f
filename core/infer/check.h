#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/dialect.h"
#include "core/infer/checked.h"
#include "sched/interner.h"
#include "sched/stack.h"

namespace hopacsota::core::infer {

/// An entry under `modules:` in a package file.
struct ModuleTree {
  Name name;
  /// Written `name-`: its members go straight into the module around it.
  bool is_included = false;
  /// None for a folder.
  const syntax::Ast* file = nullptr;
  std::vector<ModuleTree> children = {};
};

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
  /// The entry, if this is its package: the files after it are not checked, and it is the last of `files`.
  const syntax::Ast* last_file = nullptr;
  /// If set, it is called between statements with the number of nodes checked since the last call.
  std::function<void(std::size_t)> on_progress = {};
};

/// Checks a package. It only reads the files and the dependencies, which may have errors of their own.
std::shared_ptr<const CheckedPackage> check_package(std::span<const ModuleTree> modules,
                                                    std::span<const Dependency> dependencies,
                                                    const CheckOptions& options, sched::Interner& names,
                                                    sched::Stack& stack);

/// A line for each top-level definition of the file, with its type or kind.
std::string print_types(const CheckedFile& file);

}  // namespace hopacsota::core::infer

#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/name.h"
#include "core/base/options.h"
#include "core/diagnostics/diagnostic.h"
#include "core/diagnostics/sources.h"
#include "sched/support/stack.h"

namespace hopacsota::core::package {

/// A file or a folder under `modules:`.
struct Module {
  Name name;
  Span at;
  bool is_folder = false;
  /// `name*`: a `.spir` file.
  bool is_real = false;
  /// `name-`: its members join the surrounding scope instead of making a module.
  bool is_included = false;
  FileId file = FileId::none;
  std::vector<Module> children = {};
};

struct Dependency {
  Name name;
  Span at;
  /// `|name`: it comes with the compiler.
  bool is_bundled = false;
  /// `name-`, as for a module.
  bool is_included = false;
  /// Its position in `Packages::all`.
  std::size_t package = 0;
};

struct Package {
  /// Its `package.spiproj`.
  FileId file = FileId::none;
  std::vector<Dependency> dependencies;
  std::vector<Module> modules;
};

struct Packages {
  /// Each comes after those that it depends on, so the entry's is last.
  std::vector<Package> all;
  FileId entry = FileId::none;
  /// If there are any, the rest is incomplete.
  std::vector<Diagnostic> errors;
};

/// The entry, or a folder that an option names, cannot be read.
struct UnreadableInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reads the entry's package, those that it needs, and all their modules. This is all the input that a build does.
Packages load(const BuildOptions& options, Sources& sources, sched::Interner& names, sched::Stack& stack);

/// For `--emit packages`.
std::string describe(const Packages& packages, const Sources& sources);

}  // namespace hopacsota::core::package

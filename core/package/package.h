#pragma once

#include <map>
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
  /// `./folder` or `../folder`, from the package's own; or empty.
  std::string path = {};
  /// Its position in `Packages::all`.
  std::size_t package = 0;
};

/// What a package sets for its own files. The build's options give what it leaves out.
struct Settings {
  Primitive default_int = Primitive::i32;
  Primitive default_float = Primitive::f32;
  /// `dialect: upstream`: `*a` reads a layout, and recursion needs its `rec`.
  bool follows_upstream = false;
};

struct Package {
  /// Its `package.spiproj`.
  FileId file = FileId::none;
  std::vector<Dependency> dependencies;
  std::vector<Module> modules;
  Settings settings;
};

struct Packages {
  /// Each comes after those that it depends on, so the entry's is last.
  std::vector<Package> all;
  FileId entry = FileId::none;
  /// Those of each module's package.
  std::map<FileId, Settings> settings;
  /// With `BuildOptions::other_entries`, these stand in place of `entry`, and each package is checked whole.
  std::vector<FileId> entries;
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

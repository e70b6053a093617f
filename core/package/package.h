#pragma once

#include <memory>
#include <optional>
#include <span>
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

/// A package file, or the file of a module.
struct File {
  FileId id = FileId::none;
  /// As diagnostics show it.
  std::string path;
  /// Only a package file has been read.
  std::shared_ptr<const SourceFile> source = {};
  /// Where a module is listed.
  Span at = {};
  /// Those of a module's package.
  Settings settings = {};
  /// False for a package file, and for a module after the entry in its package.
  bool is_built = false;
  bool is_entry = false;
  /// How many of `Packages::errors` are shown before its own, if it cannot be read.
  std::size_t errors_before = 0;
};

struct Package {
  /// Its `package.spiproj`.
  FileId file = FileId::none;
  const SourceFile* source = nullptr;
  std::vector<Dependency> dependencies;
  std::vector<Module> modules;
  Settings settings;
  /// The files of its modules, as positions in `Packages::files`.
  std::size_t first_module = 0;
  std::size_t module_count = 0;
  /// Its position in a breadth-first walk from the entry's package.
  std::size_t precedence = 0;
};

struct Packages {
  const File& operator[](FileId file) const { return files[static_cast<std::size_t>(file)]; }
  std::span<const File> modules_of(const Package& package) const {
    return std::span(files).subspan(package.first_module, package.module_count);
  }

  /// Each comes after those that it depends on, so the entry's is last.
  std::vector<Package> all;
  /// By id. A package's modules come after those of all that it depends on.
  std::vector<File> files;
  FileId entry = FileId::none;
  /// With `BuildOptions::other_entries`, these stand in place of `entry`, and each package is checked whole.
  std::vector<FileId> entries;
  /// If there are any, the rest is incomplete.
  std::vector<Diagnostic> errors;
  /// That no package lists the entry. It is news only if there is no other error, here or in reading a module.
  std::optional<Diagnostic> unlisted_entry;
};

/// A module's text, or why it has none.
struct ReadModule {
  /// Empty after an error.
  std::shared_ptr<const SourceFile> source;
  std::optional<Diagnostic> error;
};

/// The entry, or a folder that an option names, cannot be read.
struct UnreadableInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reads the package files of the entry and of all that it needs.
Packages load(const BuildOptions& options, sched::Interner& names, sched::Stack& stack);

/// With `load`, this is all the input that a build does.
ReadModule read_module(const File& file);

/// For `--emit packages`.
std::string describe(const Packages& packages);

}  // namespace hopacsota::core::package

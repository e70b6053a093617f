#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/backend.h"
#include "core/base/dialect.h"
#include "core/base/hints.h"

namespace hopacsota::core {

struct Probe;

/// The phase whose output a build gives.
enum class Emit : std::uint8_t { packages, tokens, syntax, types, lowered, residual, code };

enum class DiagnosticsFormat : std::uint8_t { text, coloured_text, json };

/// Each is a counter, and a function of a body's key alone or of canonical order.
struct Limits {
  /// Nested calls that are not tail calls, in one body.
  std::uint64_t inline_depth = 10'000;
  /// Nested branches on run-time values, in one body.
  std::uint64_t if_depth = 1'000;
  /// Evaluator steps in one body.
  std::uint64_t steps = 50'000'000;
  /// The memory that one body asks for, in MiB.
  std::uint64_t body_mebibytes = 512;
  /// Bodies open at once in canonical order.
  std::uint64_t nested_bodies = 20'000;
  /// The bodies of the whole build, their steps, and the MiB of their keys, results and open evaluations.
  std::uint64_t bodies = 1'000'000;
  std::uint64_t build_steps = 250'000'000;
  std::uint64_t build_mebibytes = 768;
};

struct BuildOptions {
  /// The module that holds `main`.
  std::string entry;
  /// Their `main`s are evaluated in the same build, for a study. Such a build generates no code.
  std::vector<std::string> other_entries;
  Backend backend = Backend::fsharp;
  const Dialect* dialect = &upstream_dialect;
  /// The dialect's default if not given.
  std::optional<Validation> validation;
  Primitive default_int = Primitive::i32;
  /// The dialect's default if not given.
  std::optional<Primitive> default_float;
  /// The folder of a `core` package to use in place of the bundled one.
  std::string core_directory;
  /// Where to look for a package whose `packageDir` does not exist.
  std::vector<std::string> package_directories;
  Limits limits;
  Emit emit = Emit::code;
  DiagnosticsFormat diagnostics = DiagnosticsFormat::text;
  /// Null unless a study watches the build.
  Probe* probe = nullptr;
  /// These two change only the schedule. A build reads no file of hints: the second is what the first holds.
  std::string hints_file;
  std::shared_ptr<const Hints> hints;
  /// Where a build puts the text of new hints, if it has any. Only one build at a time may have it.
  std::string* new_hints = nullptr;

  Validation chosen_validation() const { return validation.value_or(dialect->default_validation); }
};

}  // namespace hopacsota::core

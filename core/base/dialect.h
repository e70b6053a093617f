#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/literal.h"
#include "core/base/operator_table.h"

namespace hopacsota::core {

enum class FieldOrder : std::uint8_t { alphabetical, declared };
enum class Validation : std::uint8_t { in_place, cached };
enum class GlobalsTiming : std::uint8_t { code_generation, evaluation };
enum class SwitchArms : std::uint8_t { literal_pairs, record_of_thunks };

/// Everything in which the two dialects differ.
struct Dialect {
  std::string_view name;
  Primitive default_float;
  FieldOrder field_order;

  // Syntax.
  /// Besides `shared_operators`.
  std::span<const OperatorRule> operators;
  /// `0xFF` is an `i32`.
  bool has_hex_literals;
  /// `///` and `//!` start comments too.
  bool has_doc_comments;
  /// `#x` in a macro splices the flattened value.
  bool has_macro_splices;
  /// `\n` in a macro is a line feed rather than an `n`.
  bool has_macro_control_escapes;
  /// `as` takes one variable, and a `,` after it continues a pair.
  bool as_binds_variable;
  /// `(+, -)` is a pair of operators.
  bool has_operators_in_tuples;
  /// `Do`, `Indent` and `UnsafeBackendSwitch` exist.
  bool has_block_builtins;

  // Packages and typing.
  /// Modules of one name merge instead of shadowing, and a package file may repeat a folder.
  bool merges_modules;
  /// Orphan and shadowed instances are errors.
  bool checks_instances;

  // Evaluation.
  GlobalsTiming globals;
  SwitchArms switch_arms;
  /// `join_backend` gives the method's number as well as its arguments.
  bool backend_join_gives_number;

  // The F# backend.
  /// A union match with one arm repeats it as `| _ ->`.
  bool repeats_single_arm;
  /// `UnionTag` looks the case up in a map instead of using reflection.
  bool union_tag_by_map;
  /// The type macro `backend_switch` picks a field of a record.
  bool has_switch_type_macro;
  std::string_view nan_test_prefix;
};

inline constexpr Dialect upstream_dialect{
    .name = "upstream",
    .default_float = Primitive::f32,
    .field_order = FieldOrder::alphabetical,
    .operators = upstream_operators,
    .has_hex_literals = false,
    .has_doc_comments = false,
    .has_macro_splices = false,
    .has_macro_control_escapes = false,
    .as_binds_variable = false,
    .has_operators_in_tuples = false,
    .has_block_builtins = false,
    .merges_modules = false,
    .checks_instances = true,
    .globals = GlobalsTiming::code_generation,
    .switch_arms = SwitchArms::literal_pairs,
    .backend_join_gives_number = true,
    .repeats_single_arm = false,
    .union_tag_by_map = false,
    .has_switch_type_macro = false,
    .nan_test_prefix = "System.",
};

inline constexpr Dialect single_flight_dialect{
    .name = "single-flight",
    .default_float = Primitive::f64,
    .field_order = FieldOrder::declared,
    .operators = single_flight_operators,
    .has_hex_literals = true,
    .has_doc_comments = true,
    .has_macro_splices = true,
    .has_macro_control_escapes = true,
    .as_binds_variable = true,
    .has_operators_in_tuples = true,
    .has_block_builtins = true,
    .merges_modules = true,
    .checks_instances = false,
    .globals = GlobalsTiming::evaluation,
    .switch_arms = SwitchArms::record_of_thunks,
    .backend_join_gives_number = false,
    .repeats_single_arm = true,
    .union_tag_by_map = true,
    .has_switch_type_macro = true,
    .nan_test_prefix = "",
};

}  // namespace hopacsota::core

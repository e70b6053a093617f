#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/literal.h"
#include "core/base/operator_table.h"
#include "core/base/vocabulary.h"

namespace hopacsota::core {

enum class FieldOrder : std::uint8_t { alphabetical, declared };
enum class Validation : std::uint8_t { in_place, cached };
enum class GlobalsTiming : std::uint8_t { code_generation, evaluation };
enum class TagLookup : std::uint8_t { reflection, map, match };
enum class SwitchArms : std::uint8_t { literal_pairs, record_of_thunks };

/// Everything in which the dialects differ. A member with a value here has that value in all but `edition3`.
struct Dialect {
  std::string_view name;
  Primitive default_float;
  FieldOrder field_order;
  Validation default_validation = Validation::in_place;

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
  /// Those of `optional_builtins` that exist.
  std::span<const Builtin> added_builtins;
  std::span<const Abbreviation> abbreviations = {};
  /// `a::b` is `a.b`.
  bool has_double_colon_members = false;
  /// `(* *)` comments, `"""` strings, and macros that a `\` continues. No comment ends a block.
  bool has_multiline_tokens = false;
  /// `'\0'`, `!&x` in a macro, `//- ` and `//> ` comments, and a name that touches the `'` that closes its macro.
  bool has_later_escapes = false;
  /// A type's arguments, the subject of a `match` and the value of a field may continue further left than they start,
  /// and a block that ends with a statement gives `()`.
  bool has_loose_layout = false;
  /// `^^`, `if type`, a `match` without arms, `{f x with ...}`, `private`, `test` blocks, patterns such as `m.Case` and
  /// `Some None`, and any expression as the argument of a builtin.
  bool has_later_forms = false;
  /// An arm whose pattern has alternatives is a join point.
  bool joins_alternatives = false;
  /// In bottom-up code, the annotation on the body of a join point is the join point's too.
  bool annotates_join_points = false;
  /// Top-down code infers the types in the arguments of these.
  std::span<const Builtin> inferred_builtins = {};

  // Packages and typing.
  /// Modules of one name merge instead of shadowing, and a package file may repeat a folder.
  bool merges_modules;
  /// Orphan and shadowed instances are errors.
  bool checks_instances;
  /// The package file of the bundled `core`.
  std::string_view core_package_file = "package.spiproj";
  /// `default-int:` and its like, and packages named by a path.
  bool has_later_package_fields = false;
  /// `a.x` may be `a.a.x`, and a module does not hide a type that is applied.
  bool has_index_modules = false;
  /// The constraint `ord`, and the types `heap_refs` and `stack_refs`.
  bool has_later_builtin_names = false;
  /// Top-level functions that need each other are recursive without `rec`.
  bool infers_recursion = false;
  /// A number whose type nothing decides is an `int` or a `float`.
  bool defaults_numbers = false;
  /// `{a with ...}` may update a nominal, and may not change a field's sort of type.
  bool updates_keep_types = false;
  /// A case that two opened modules have cannot be named alone, nor a field of what a macro splices.
  bool refuses_ambiguities = false;
  /// Where a generalized case equates two variables, the inner stands for the outer.
  bool refines_inner_variables = false;

  // Evaluation.
  GlobalsTiming globals;
  SwitchArms switch_arms;
  /// `join_backend` gives the method's number as well as its arguments.
  bool backend_join_gives_number;
  /// What a switch takes where it has no arm for the current backend, in order.
  std::span<const BackendFallback> backend_fallbacks = {};
  /// An arm that is validated in place does not use up its caller's variable numbers.
  bool numbers_validations_apart = false;
  /// A string is its UTF-8 in every backend, and a bad index or slice fails at run time.
  bool strings_are_utf8 = false;
  /// Strings are joined at run time too, `Printf` takes `%s` and `%d` anywhere, and pragmas are dropped.
  bool has_portable_builtins = false;
  /// A global that is only part of a declaration is emitted each time.
  bool repeats_global_fragments = false;
  /// A constructor puts a record's fields in the order of its type.
  bool aligns_records = false;
  /// As `inhabitants.cpp` and `indices.cpp` explain.
  bool drops_uninhabited_cases = false;
  bool erases_growing_indices = false;
  /// A case's tag is its position among the cases that were declared, not among those that are left.
  bool tags_are_ranks = false;

  // Both backends.
  bool allows_unit_main = false;
  /// An element that nothing has written is zero in C, as it is in F#.
  bool zeroes_arrays = false;
  /// Its C always checks the size of a new array, since it has no reference's bytes to keep.
  bool checks_array_sizes = false;
  /// In C, a method that ends by calling itself, and the release of a list, are loops at any level of optimization.
  bool loops_in_place = false;
  /// Text by which a library says that it has nothing for this backend.
  std::span<const std::string_view> absent_arm_markers = {};

  // The F# backend.
  /// A union match with one arm repeats it as `| _ ->`.
  bool repeats_single_arm;
  TagLookup tag_lookup;
  /// The type macro `backend_switch` picks a field of a record.
  bool has_switch_type_macro;
  std::string_view nan_test_prefix;
  /// Methods, closures and cases carry their names in the source.
  bool uses_source_names = false;
  /// Pure bindings of `main`, and globals, that nothing uses are left out.
  bool drops_unused_code = false;
  /// A variable that something assigns to is declared `mutable`.
  bool declares_mutables = false;
  /// A function pointer is a function.
  bool has_function_pointers = false;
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
    .added_builtins = {},
    .merges_modules = false,
    .checks_instances = true,
    .globals = GlobalsTiming::code_generation,
    .switch_arms = SwitchArms::literal_pairs,
    .backend_join_gives_number = true,
    .repeats_single_arm = false,
    .tag_lookup = TagLookup::reflection,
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
    .added_builtins = std::span(optional_builtins).first<3>(),
    .merges_modules = true,
    .checks_instances = false,
    .globals = GlobalsTiming::evaluation,
    .switch_arms = SwitchArms::record_of_thunks,
    .backend_join_gives_number = false,
    .repeats_single_arm = true,
    .tag_lookup = TagLookup::map,
    .has_switch_type_macro = true,
    .nan_test_prefix = "",
};

inline constexpr Dialect edition3_dialect = [] {
  Dialect dialect = single_flight_dialect;
  dialect.name = "edition3";
  dialect.default_validation = Validation::cached;
  dialect.added_builtins = optional_builtins;
  dialect.abbreviations = edition3_abbreviations;
  dialect.has_double_colon_members = true;
  dialect.has_multiline_tokens = true;
  dialect.has_later_escapes = true;
  dialect.has_loose_layout = true;
  dialect.has_later_forms = true;
  dialect.joins_alternatives = true;
  dialect.annotates_join_points = true;
  dialect.inferred_builtins = value_builtins;
  dialect.core_package_file = "edition3.spiproj";
  dialect.has_later_package_fields = true;
  dialect.has_index_modules = true;
  dialect.has_later_builtin_names = true;
  dialect.infers_recursion = true;
  dialect.defaults_numbers = true;
  dialect.updates_keep_types = true;
  dialect.refuses_ambiguities = true;
  dialect.refines_inner_variables = true;
  dialect.backend_fallbacks = edition3_backend_fallbacks;
  dialect.numbers_validations_apart = true;
  dialect.strings_are_utf8 = true;
  dialect.has_portable_builtins = true;
  dialect.repeats_global_fragments = true;
  dialect.aligns_records = true;
  dialect.drops_uninhabited_cases = true;
  dialect.erases_growing_indices = true;
  dialect.tags_are_ranks = true;
  dialect.allows_unit_main = true;
  dialect.zeroes_arrays = true;
  dialect.checks_array_sizes = true;
  dialect.loops_in_place = true;
  dialect.absent_arm_markers = edition3_absent_arm_markers;
  dialect.repeats_single_arm = false;
  dialect.tag_lookup = TagLookup::match;
  dialect.nan_test_prefix = "System.";
  dialect.uses_source_names = true;
  dialect.drops_unused_code = true;
  dialect.declares_mutables = true;
  dialect.has_function_pointers = true;
  return dialect;
}();

inline constexpr std::array dialects = {&upstream_dialect, &single_flight_dialect, &edition3_dialect};

}  // namespace hopacsota::core

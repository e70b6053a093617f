#pragma once

// The spellings and builtins that only some dialects have.

#include <array>
#include <string_view>

#include "core/base/builtin.h"

namespace hopacsota::core {

/// A run of signs that is another spelling of a word.
struct Abbreviation {
  std::string_view sign;
  std::string_view word;
};

inline constexpr auto edition3_abbreviations = std::to_array<Abbreviation>({
    {"!+", "true"},
    {"!-", "false"},
    {"&=", "as"},
    {"-|", "without"},
    {":!", "nominal"},
    {":#", "test"},
    {":&", "and"},
    {":+", "instance"},
    {":<", "open"},
    {":=", "inl"},
    {":==", "type"},
    {":?", "prototype"},
    {":|", "union"},
    {":~", "let"},
    {";;", "in"},
    {"?", "if"},
    {"?&", "when"},
    {"?:", "typecase"},
    {"?=", "match"},
    {"?>", "then"},
    {"?|", "with"},
    {"\\", "fun"},
    {"\\*", "forall"},
    {"\\?", "exists"},
    {"\\|", "function"},
    {"^", "rec"},
    {"|:", "else"},
    {"|?", "elif"},
    {"~>", "real"},
    {"~~", "join"},
    {"~~>", "join_backend"},
});

struct BackendFallback {
  std::string_view backend;
  std::string_view arm;
};

inline constexpr auto edition3_backend_fallbacks = std::to_array<BackendFallback>({
    {"CppHost", "Cpp"},
    {"CppHost", "C"},
    {"CudaDevice", "Cpp"},
    {"CudaDevice", "C"},
    {"CudaHost", "CppHost"},
    {"CudaHost", "Cpp"},
    {"CudaHost", "C"},
    {"Delphi", "Pascal"},
    {"Pascal", "Delphi"},
});

inline constexpr auto edition3_absent_arm_markers =
    std::to_array<std::string_view>({"backend_switch: this lib/spiral function has no", "backend_switch_has_no_"});

/// In the order in which the dialects gained them, so that each has some first few.
inline constexpr std::array optional_builtins = {
    Builtin::do_block,
    Builtin::indent_block,
    Builtin::unsafe_backend_switch,
    Builtin::array_fetch_add,
    Builtin::assign,
    Builtin::export_function,
    Builtin::gpu_carry_in,
    Builtin::gpu_carry_out,
    Builtin::gpu_stage_boundary,
    Builtin::layout_to_heap_refs,
    Builtin::layout_to_stack_refs,
    Builtin::monotonic_delay,
    Builtin::nominal_name,
    Builtin::prim_to_string,
    Builtin::stdout_flush,
    Builtin::union_case_name,
};

/// The builtins that only compute with run-time values.
inline constexpr std::array value_builtins = {
    Builtin::add,
    Builtin::array_fetch_add,
    Builtin::array_create,
    Builtin::array_index,
    Builtin::array_index_set,
    Builtin::array_length,
    Builtin::assign,
    Builtin::bitwise_and,
    Builtin::bitwise_complement,
    Builtin::bitwise_or,
    Builtin::bitwise_xor,
    Builtin::convert,
    Builtin::cos,
    Builtin::divide,
    Builtin::equal,
    Builtin::exp,
    Builtin::export_function,
    Builtin::gpu_carry_in,
    Builtin::gpu_carry_out,
    Builtin::gpu_stage_boundary,
    Builtin::greater,
    Builtin::greater_equal,
    Builtin::less,
    Builtin::less_equal,
    Builtin::log,
    Builtin::monotonic_delay,
    Builtin::multiply,
    Builtin::nan_is,
    Builtin::negate,
    Builtin::not_equal,
    Builtin::power,
    Builtin::printf,
    Builtin::remainder,
    Builtin::shift_left,
    Builtin::shift_right,
    Builtin::sin,
    Builtin::sqrt,
    Builtin::string_index,
    Builtin::string_length,
    Builtin::string_slice,
    Builtin::subtract,
    Builtin::tanh,
};

}  // namespace hopacsota::core

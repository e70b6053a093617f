#pragma once

// A generated Spiral program, as a tree in which every term is a `u32`. Any term can stand in for any other, so each
// tree is a well-typed program, however it is shrunk.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/options.h"

namespace hopacsota::proptests {

/// In the comments, a, b, c and d are a term's parts and n is its number.
enum class Form : std::uint8_t {
  /// n
  literal,
  /// The nth variable in scope, from the innermost, wrapping around.
  variable,
  /// The nth of `operators` on a and b.
  arithmetic,
  /// b, with a as a variable.
  binding,
  /// a, at run time.
  dynamic,
  /// `if a < b then c else d`
  branch,

  /// Function n, which is an earlier one, on a.
  call,
  /// Function n, which is any method, on a and with less fuel; or a if the fuel has run out.
  recursive_call,
  /// a in a join point. It has an annotation unless it is in bottom-up code.
  join_point,
  /// a in bottom-up code, in a join point without an annotation.
  awaited_join_point,
  /// b, with a as a variable, as a closure that a method applies.
  closure,
  /// a + 3b, by a join point over the pair. If both are one static value, its two keys differ.
  pair_sum,
  /// The sum of the list [a; b], in recursive union n.
  list_sum,
  /// In recursive union n: c with a as a variable if a < b, and otherwise d.
  list_match,
  /// a, out of a method that recurs at a growing index, from index n. Only in `edition3`.
  indexed,
  /// a, out of union n, whose other case is empty within, at or beyond the search's budget. Only in `edition3`.
  pruned,

  /// a, after static print n.
  print,
  /// a, after global n.
  global,
  /// a, through nominal n, whose definition has effects.
  marked,
  /// a for C, b for F# and c for Python.
  backend_switch,
  /// a, after enough compile-time work to be polled.
  idle,

  /// Compile-time error n.
  error,
  /// The nth way of never ending.
  endless,
};

inline constexpr std::array<std::string_view, 6> operators = {"+", "*", "-", "^^^", "/", "%"};
/// The right side of these is made odd.
constexpr bool divides(std::uint32_t operation) { return operation >= 4; }
/// The number of recursive unions, and of nominals with effects.
inline constexpr std::uint32_t type_count = 2;
/// The number of indices to start from, and of unions with an empty case.
inline constexpr std::uint32_t depth_count = 3;
/// Inlining, looping, branching and specializing.
inline constexpr std::uint32_t endless_count = 4;

/// What `main` gives to the last function, and what it divides the result by to get an `i32`.
inline constexpr std::uint32_t first_fuel = 2;
inline constexpr std::uint32_t first_argument = 7;
inline constexpr std::uint32_t result_modulus = 1'000'000'007;

struct Term {
  Form form = Form::literal;
  std::uint32_t number = 0;
  std::vector<Term> parts = {};

  bool operator==(const Term&) const = default;
};

/// It takes the fuel and one variable.
struct Function {
  /// `let` rather than `inl`.
  bool is_method = true;
  Term body;
};

struct Program {
  const core::Dialect* dialect = &core::upstream_dialect;
  core::Validation validation = core::Validation::in_place;
  core::Backend backend = core::Backend::c;
  /// At least one.
  std::vector<Function> functions;
};

template <class Visit>
void for_each_term(const Term& term, Visit&& visit) {
  visit(term);
  for (const Term& part : term.parts) for_each_term(part, visit);
}

template <class Visit>
void for_each_term(const Program& program, Visit&& visit) {
  for (const Function& function : program.functions) for_each_term(function.body, visit);
}

/// The text of its `main.spi`.
std::string source_of(const Program& program);
inline std::ostream& operator<<(std::ostream& stream, const Program& program) {
  return stream << '\n' << source_of(program);
}

/// What `main` returns, found without the compiler. Nothing if it reaches an error or takes very long.
std::optional<std::uint32_t> result_of(const Program& program);

/// The programs that are one step simpler, the largest steps first.
std::vector<Program> simpler_than(const Program& program);

}  // namespace hopacsota::proptests

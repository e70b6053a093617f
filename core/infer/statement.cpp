// What goes around the check of every top-level statement: its allowance of work, and what it leaves undecided.

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

void Checker::in_statement(Definitions definitions, const std::function<void()>& check) {
  allow_visits(definitions.front(), definitions.back());
  try {
    const Scopes::Block block(scopes_);
    check();
    finish_statement();
  } catch (const TypesTooLarge&) {
    report(ErrorCode::type_too_large, definitions.front().name.at,
           "the types in this definition grow too large to check: wrap their repeated parts in a nominal");
  }
  reset_statement();
  report_progress();
}

void Checker::allow_visits(const Definition& first, const Definition& last) {
  constexpr std::int64_t visits_per_statement = 10'000;
  constexpr std::int64_t visits_per_byte = 200;
  const std::uint32_t bytes = last.at.end - first.at.begin;
  usage_ = {usage_.source_bytes + bytes, store_.arena().capacity()};
  has_more_visits_ = true;
  store_.allow(visits_per_statement + visits_per_byte * bytes);
}

/// What a statement makes stays, so of many that each need more, only the first in their package can get it.
std::int64_t Checker::more_visits() {
  // Far more than any sound program needs, and little enough to end in a second or so.
  constexpr std::int64_t visits = 10'000'000;
  constexpr std::size_t memory_per_package = std::size_t{256} << 20U;
  constexpr std::size_t memory_per_byte = 200;
  if (!std::exchange(has_more_visits_, false)) return 0;
  const Usage earlier = earlier_usage();
  const std::size_t allowed = memory_per_package + memory_per_byte * (earlier.source_bytes + usage_.source_bytes);
  return earlier.type_bytes + usage_.type_bytes > allowed ? 0 : visits;
}

/// A number that may be of any type is an `int`, and one that must be a float is a `float`.
void Checker::default_number(const Type* type) {
  type = resolve(type);
  if (type->shape != Shape::unknown || type->unknown()->constraints.prototypes != nullptr) return;
  const auto bit = [](BuiltinConstraint constraint) { return Constraints::of(constraint).builtin; };
  const unsigned all = type->unknown()->constraints.builtin;
  const unsigned numeric = all & ~bit(BuiltinConstraint::ordered);
  if (numeric == bit(BuiltinConstraint::floating)) {
    type->unknown()->solution = store_.primitive(rules_.default_float);
  } else if (numeric == bit(BuiltinConstraint::number) || all == bit(BuiltinConstraint::ordered)) {
    type->unknown()->solution = store_.primitive(rules_.default_int);
  }
}

void Checker::finish_statement() {
  if (rules_.dialect->defaults_numbers) {
    for (const auto& [at, type] : required_) default_number(type);
  }
  for (const auto& [at, type] : required_) {
    if (unifier_.is_tainted()) break;
    if (!unifier_.has_unsolved(type)) continue;
    report({ErrorCode::annotation_needed,
            {},
            "nothing decides the type here: annotate it",
            {},
            {},
            {"only what occurs in the type of a function bound to a name can stay generic"}},
           at);
  }
  required_.clear();
}

void Checker::reset_statement() {
  level_ = 0;
  made_up_ = 0;
  required_.clear();
  drafts_.clear();
  unbound_terms_.clear();
  unifier_.forget_equations(0);
  unifier_.set_tainted(false);
}

void Checker::report_progress() {
  work_.type_visits += store_.take_visits();
  on_progress_(std::exchange(work_, {}));
}

}  // namespace hopacsota::core::infer

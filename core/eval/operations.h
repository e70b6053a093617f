#pragma once

// What the interpreter dispatches to, by the file that defines it.

#include "core/eval/evaluator.h"

namespace hopacsota::core::eval {

/// How a step of the interpreter ends: with a term to go on with, in the same frame, or else with a result.
struct Step {
  Value* result = nullptr;
  lowered::TermId next = lowered::TermId::none;

  static Step go_to(lowered::TermId term) { return {nullptr, term}; }
};

// dyn.cpp

/// Replaces what exists only at compile time by variables. With `numbers`, every literal goes too, not only strings.
Value* make_dynamic(Evaluator& evaluator, Value* value, bool numbers);
inline Value* dyn(Evaluator& evaluator, Value* value) {
  return (value->holds & holds_static) == 0 ? value : make_dynamic(evaluator, value, false);
}

// branches.cpp

struct Evaluated {
  Block block;
  Type type;
  Value* value;
};

/// Makes the value the result of the block that `scope` opened.
Evaluated close_block(Evaluator& evaluator, Builder::Scope scope, Value* value);
/// The same for the block of a whole term. A record takes the ranks of `like`, if that is a record type.
Evaluated close_term_block(Evaluator& evaluator, Builder::Scope scope, Value* value, Type like = {});
Evaluated evaluate_block(Evaluator& evaluator, lowered::TermId term, Frame frame, Type like = {});
Step branch_at_run_time(Evaluator& evaluator, Value* condition, lowered::TermId on_true, lowered::TermId on_false,
                        Frame frame);

inline Step branch(Evaluator& evaluator, Value* condition, lowered::TermId on_true, lowered::TermId on_false,
                   Frame frame) {
  auto* literal = condition->as<LiteralValue>();
  if (literal != nullptr && literal->type() == Primitive::boolean)
    return Step::go_to(literal->bits != 0 ? on_true : on_false);
  return branch_at_run_time(evaluator, condition, on_true, on_false, frame);
}

// comparisons.cpp

Value* compare(Evaluator& evaluator, Builtin comparison, Value* left, Value* right);

// patterns.cpp

Literal evaluate_default_literal(Evaluator& evaluator, const lowered::DefaultLiteral& node, Frame frame);
Step test_literal(Evaluator& evaluator, const lowered::TestLiteral& node, Frame frame);
bool test_record(Evaluator& evaluator, const lowered::TestRecord& node, Frame frame);
bool test_nominal(Evaluator& evaluator, const lowered::TestNominal& node, Frame frame);
bool test_exists(Evaluator& evaluator, const lowered::TestExists& node, Frame frame);
lowered::TermId choose_typecase_arm(Evaluator& evaluator, const lowered::Typecase& node, Frame frame);

// records.cpp

Name evaluate_field_name(Evaluator& evaluator, const lowered::FieldName& field, Frame frame);
Value* evaluate_record(Evaluator& evaluator, const lowered::Record& node, Frame frame);
/// The base is a record, a draft, or none.
Value* update_by_draft(Evaluator& evaluator, const lowered::Record& node, Frame frame, Value* base);
Value* read_draft(Evaluator& evaluator, const DraftFields& fields, Name name);
Value* evaluate_module(Evaluator& evaluator, const lowered::Module& node);
/// Where fields keep their declared order, a record becomes a new one with the ranks that `like` gives its fields.
Value* with_ranks_of(Evaluator& evaluator, Value* value, Type like);
Type with_ranks_of(Evaluator& evaluator, Type type, Type like);
/// Applies a function to the name of a field or case, and the result to its type.
Value* apply_to_member(Evaluator& evaluator, Value* function, Type record, std::size_t index);

// indices.cpp

/// The type whose layout a nominal with its arguments takes: itself, unless its index is erased.
Type with_erased_index(Evaluator& evaluator, Type nominal);
/// Erases those of a method's types that have grown since an open call of the same join point.
void erase_grown_indices(Evaluator& evaluator, const lowered::JoinPoint& node, std::span<Type> types);
Word with_ancestor(Evaluator& evaluator, Word ancestry, const lowered::JoinPoint& node, std::span<const Type> types);
bool has_erased_index(Evaluator& evaluator, Type type);
bool differ_only_in_indices(Evaluator& evaluator, Type left, Type right);
/// For a value that is about to exist at run time, where indices do not.
void require_same_layout(Evaluator& evaluator, Type expected, Type observed, std::string_view message);
[[noreturn]] void fail_on_erased_index(Evaluator& evaluator);

// inhabitants.cpp

/// False if none of the union's payloads could be uninhabited.
bool may_lose_cases(Evaluator& evaluator, Type cases);
Type without_uninhabited_cases(Evaluator& evaluator, Type nominal);
bool is_uninhabited(Evaluator& evaluator, Type type);

// nominals.cpp

Value* construct(Evaluator& evaluator, Value* value, Type type);
Value* find_instance(Evaluator& evaluator, lowered::PrototypeId prototype, Type type);

// unions.cpp

std::uint32_t case_index(Type cases, Name name);
/// No pattern matches the value. The error names the cases that it has on this path.
[[noreturn]] void fail_unmatched(Evaluator& evaluator, Value* subject);
Step test_case(Evaluator& evaluator, const lowered::TestCase& node, Frame frame);

// memory.cpp

Value* evaluate_array(Evaluator& evaluator, const lowered::Array& node, Frame frame);
Value* evaluate_mutable_set(Evaluator& evaluator, const lowered::MutableSet& node, Frame frame);
Value* read_field(Evaluator& evaluator, Variable& layout, Name field);

// calls.cpp

/// Applies what is no compile-time function: a record, a layout or a closure.
Value* apply_other(Evaluator& evaluator, Value* function, Value* argument);
Value* call_method(Evaluator& evaluator, const lowered::JoinPoint& node, Frame frame);
Value* convert_closure(Evaluator& evaluator, Closure& function);
Value* evaluate_macro(Evaluator& evaluator, const lowered::Macro& node, Frame frame);

}  // namespace hopacsota::core::eval

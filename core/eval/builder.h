#pragma once

#include <initializer_list>
#include <vector>

#include "core/base/small_vector.h"
#include "core/eval/subexpressions.h"
#include "core/eval/values/value.h"
#include "sched/support/arena.h"

namespace hopacsota::core::eval {

class Evaluator;

/// What the enclosing arms have found out about a run-time union: its case, or one case that it is not.
struct CaseFact {
  Word variable;
  std::uint32_t case_index;
  /// Null if the case is ruled out.
  Value* payload;
  /// How many facts in a row, up to this one, are about its variable.
  std::size_t run = 1;
};

/// Collects the residual of one body, and knows what holds in the block being built.
/// Where a validation's variables start, so that they are not mistaken for those of any caller.
inline constexpr Word first_validation_variable = Word{1} << 30;

class Builder {
 public:
  explicit Builder(Evaluator& evaluator) : evaluator_(evaluator) {}

  /// A value of the type that is made of new variables.
  Value* fresh(Type type);
  Word next_variable() const { return next_variable_; }
  void set_next_variable(Word number) { next_variable_ = number; }

  /// Appends a statement and returns its result. The values, if there are any, become its arguments.
  Value* emit(Statement statement, std::initializer_list<Value*> values, Type type);
  /// The same for a pure operation on atoms, unless its result is in scope already.
  Value* emit_shared(const Statement& statement, std::initializer_list<Value*> values, Type type);

  /// What is known of an operation on a variable, in this block and those inside it.
  void assume(Builtin builtin, const Variable& variable, Value* result);
  Value* assumed(Builtin builtin, const Variable& variable) const;
  void assume(CaseFact fact) {
    if (!case_facts_.empty() && case_facts_.back().variable == fact.variable) fact.run += case_facts_.back().run;
    case_facts_.push_back(fact);
  }
  /// Oldest first.
  std::span<const CaseFact> case_facts() const { return std::span(case_facts_).subspan(first_visible_fact_); }

  struct Scope {
    std::size_t statements;
    std::size_t subexpressions;
    std::size_t case_facts;
  };
  Scope open() const { return {statements_.size(), subexpressions_.size(), case_facts_.size()}; }
  /// Ends the block with a value that `dyn` has been applied to.
  Block close(Scope scope, Value* result);

  /// Calls a function in a block that is thrown away.
  template <class Function>
  Type discarding(Function&& function) {
    const Scope scope = open();
    ++discarding_;
    const Type type = function();
    --discarding_;
    leave(scope);
    return type;
  }

  /// A variable changes, so no result that is known so far may be used again.
  void forget_results() { ++isolation_; }

  /// Calls a function as if at the start of a body: variables count from 0 and nothing is known. It must emit nothing.
  template <class Function>
  Type isolated(Function&& function) {
    const Word variable = std::exchange(next_variable_, 0);
    const std::size_t fact = std::exchange(first_visible_fact_, case_facts_.size());
    ++isolation_;
    const Type type = function();
    --isolation_;
    first_visible_fact_ = fact;
    next_variable_ = variable;
    return type;
  }

  /// The variables and literals in a value, with repeats.
  Atoms atoms_of(Value* value);
  Atoms atoms_of(std::span<Variable* const> variables);
  /// Copies a range to memory that lasts as long as the current block is needed.
  template <class Range>
  auto keep(const Range& range) {
    bytes_ += std::size(range) * sizeof(*std::begin(range));
    return storage().copy(range);
  }
  /// Whether a statement of this operation needs its arguments. Most in a discarded block are never looked at.
  bool needs_arguments(const Statement& statement) const;

  /// The memory that the residual has taken.
  std::size_t bytes() const { return bytes_ + statements_.size() * sizeof(Statement); }

 private:
  sched::Arena& storage();
  void append_atoms(Value* value);
  void leave(Scope scope);
  Value* fresh_composite(Type type);
  SmallVector<Word> key_of(const Statement& statement) const;

  Evaluator& evaluator_;
  Word next_variable_ = 0;
  std::vector<Statement> statements_;
  /// The result of each statement, by identity.
  std::vector<Value*> results_;
  std::vector<Atom> atoms_;
  Subexpressions subexpressions_;
  std::vector<CaseFact> case_facts_;
  std::size_t first_visible_fact_ = 0;
  Word isolation_ = 0;
  std::size_t discarding_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace hopacsota::core::eval

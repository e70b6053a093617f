#include "core/codegen/fsharp/unused.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <ranges>

namespace hopacsota::core::codegen {
namespace {

/// It has no effect, and cannot fail.
bool is_pure(Builtin builtin) {
  using enum Builtin;
  constexpr std::array pure = {add,
                               subtract,
                               multiply,
                               power,
                               less,
                               less_equal,
                               equal,
                               not_equal,
                               greater,
                               greater_equal,
                               bool_and,
                               bool_or,
                               bitwise_and,
                               bitwise_or,
                               bitwise_xor,
                               bitwise_complement,
                               shift_left,
                               shift_right,
                               negate,
                               Builtin::tanh,
                               Builtin::log,
                               Builtin::exp,
                               Builtin::sin,
                               Builtin::cos,
                               Builtin::sqrt,
                               nan_is,
                               union_tag,
                               string_length,
                               array_length,
                               static_string_concat,
                               dyn,
                               layout_to_heap,
                               layout_to_heap_mutable,
                               layout_to_stack_mutable,
                               layout_to_heap_refs,
                               layout_to_stack_refs,
                               layout_index,
                               size_of,
                               convert};
  return std::ranges::count(pure, builtin) != 0;
}

bool branches(const Statement& statement) {
  return statement.operation == Operation::branch || statement.operation == Operation::match ||
         statement.is(Builtin::union_untag);
}

/// Walks backwards. A variable's number is used once in a body, so one set serves all its blocks.
class Sweep {
 public:
  Sweep(sched::Stack& stack, sched::Arena& arena) : stack_(stack), arena_(arena) {}

  Block block(Block whole) {
    std::vector<Statement> kept;
    for (Statement statement : std::views::reverse(whole)) {
      if (!statement.is_tail && is_pure_statement(statement)) {
        std::vector<bool> is_used;
        for (const Atom& result : statement.results) is_used.push_back(used_.contains(result.bits));
        if (std::ranges::count(is_used, true) == 0) continue;
        if (std::ranges::count(is_used, false) != 0 && can_narrow(statement, is_used.size()))
          statement = narrowed(statement, is_used);
      }
      statement.arms = with_blocks(statement.arms, [&](Block inner) { return block(inner); });
      for (const Argument& argument : statement.arguments) {
        for (const Atom& atom : argument.atoms) {
          if (atom.is_variable) used_.insert(atom.bits);
        }
      }
      kept.push_back(statement);
    }
    std::ranges::reverse(kept);
    return arena_.copy(kept);
  }

 private:
  template <class Change>
  std::span<const Arm> with_blocks(std::span<const Arm> arms, const Change& change) {
    std::vector<Arm> changed(arms.begin(), arms.end());
    for (Arm& arm : changed) arm.block = stack_.deeper([&] { return change(arm.block); });
    return arena_.copy(changed);
  }

  bool is_pure_statement(const Statement& statement) {
    if (branches(statement)) {
      return stack_.deeper([&] {
        return std::ranges::all_of(statement.arms, [&](const Arm& arm) {
          return std::ranges::all_of(arm.block, [&](const Statement& each) { return is_pure_statement(each); });
        });
      });
    }
    constexpr std::array pure = {Operation::give, Operation::box, Operation::array_literal, Operation::read_field};
    return statement.operation == Operation::builtin ? is_pure(statement.builtin)
                                                     : std::ranges::count(pure, statement.operation) != 0;
  }

  /// Whether every way through the statement ends by listing its results.
  bool can_narrow(const Statement& statement, std::size_t count) {
    if (statement.operation == Operation::give) return statement.atoms(0).size() == count;
    return branches(statement) && stack_.deeper([&] {
      return std::ranges::all_of(statement.arms, [&](const Arm& arm) { return can_narrow(arm.block.back(), count); });
    });
  }

  Atoms only(Atoms atoms, const std::vector<bool>& is_used) {
    std::vector<Atom> kept;
    for (std::size_t index = 0; index < atoms.size(); ++index) {
      if (is_used[index]) kept.push_back(atoms[index]);
    }
    return arena_.copy(kept);
  }

  Statement narrowed(Statement statement, const std::vector<bool>& is_used) {
    statement.results = only(statement.results, is_used);
    if (statement.operation == Operation::give)
      statement.arguments = arena_.copy(std::vector<Argument>{{only(statement.atoms(0), is_used)}});
    statement.arms = with_blocks(statement.arms, [&](Block inner) {
      std::vector<Statement> changed(inner.begin(), inner.end());
      changed.back() = narrowed(changed.back(), is_used);
      return Block(arena_.copy(changed));
    });
    return statement;
  }

  sched::Stack& stack_;
  sched::Arena& arena_;
  tsl::robin_set<Word> used_;
};

}  // namespace

Block without_unused_bindings(sched::Stack& stack, sched::Arena& arena, Block block) {
  return Sweep(stack, arena).block(block);
}

}  // namespace hopacsota::core::codegen

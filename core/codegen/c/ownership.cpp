#include "core/codegen/c/ownership.h"

#include <algorithm>

namespace hopacsota::core::codegen {
namespace {

bool takes_its_arguments(const Statement& statement) {
  switch (statement.operation) {
    case Operation::give:
    case Operation::call_method:
    case Operation::make_closure:
    case Operation::apply:
    case Operation::box:
    case Operation::array_literal: return true;
    default: return statement.is(Builtin::layout_to_heap) || statement.is(Builtin::layout_to_heap_mutable);
  }
}

bool borrows_its_results(const Statement& statement) {
  return statement.operation == Operation::read_field || statement.is(Builtin::layout_index) ||
         statement.is(Builtin::array_index);
}

void sum_by_variable(std::vector<CountChange>& changes) {
  std::ranges::sort(changes, {}, [](const CountChange& each) { return each.variable.bits; });
  std::size_t last = 0;
  for (const CountChange& each : std::span(changes).subspan(1)) {
    if (each.variable.bits == changes[last].variable.bits) {
      changes[last].change += each.change;
    } else {
      changes[++last] = each;
    }
  }
  changes.resize(last + 1);
}

std::uint64_t use_of(const Atom& variable, std::uint32_t statement) { return variable.bits << 32 | statement; }

}  // namespace

Uses::Uses(sched::Stack& stack, Block body) {
  constexpr std::size_t usual_variables = 128;
  is_used_.resize(usual_variables);
  add(stack, body);
  std::ranges::sort(counted_uses_);
}

void Uses::add(sched::Stack& stack, Block block) {
  const std::size_t index = block_ends_.size();
  block_ends_.emplace_back();
  for (const Statement& statement : block) {
    ++statements_;
    for (const Argument& argument : statement.arguments) {
      for (const Atom& atom : argument.atoms) {
        if (!atom.is_variable) continue;
        if (atom.bits >= is_used_.size()) is_used_.resize(2 * atom.bits);
        is_used_[atom.bits] = 1;
        if (is_counted(atom.type)) counted_uses_.push_back(use_of(atom, statements_));
      }
    }
    for (const Arm& arm : statement.arms) stack.deeper([&] { add(stack, arm.block); });
  }
  block_ends_[index] = statements_ + 1;
}

std::uint32_t Uses::last_before(std::uint32_t end, const Atom& variable) const {
  const auto after = std::ranges::lower_bound(counted_uses_, use_of(variable, end));
  return after != counted_uses_.begin() && after[-1] > use_of(variable, 0) ? static_cast<std::uint32_t>(after[-1]) : 0;
}

Ownership::Ownership(Uses& uses, Atoms owned, Atoms borrowed) : uses_(uses), end_(uses.enter_block()) {
  own(owned, false);
  own(borrowed, true);
}

void Ownership::own(Atoms variables, bool is_borrowed) {
  for (const Atom& variable : variables) {
    if (!is_counted(variable.type)) continue;
    if (is_borrowed) pending_.push_back({variable, 1});
    held_.push_back({uses_.last_before(end_, variable), variable});
    std::push_heap(held_.begin(), held_.end());
  }
}

std::span<const CountChange> Ownership::changes_before(const Statement& statement, std::uint32_t number) {
  changes_.clear();
  if (!pending_.empty()) changes_.swap(pending_);
  for (; !held_.empty() && held_.front().last_use < number; held_.pop_back()) {
    changes_.push_back({held_.front().variable, -1});
    std::pop_heap(held_.begin(), held_.end());
  }
  if (statement.is_tail) {
    for (const Held& each : held_) passed_on_.push_back(each.variable);
  } else {
    own(statement.results, borrows_its_results(statement));
  }
  if (takes_its_arguments(statement)) {
    for (const Argument& argument : statement.arguments) {
      for (const Atom& atom : argument.atoms) {
        if (atom.is_variable && is_counted(atom.type)) changes_.push_back({atom, 1});
      }
    }
    for (const Atom& variable : passed_on_) changes_.push_back({variable, -1});
  }
  if (changes_.size() > 1) sum_by_variable(changes_);
  return changes_;
}

}  // namespace hopacsota::core::codegen

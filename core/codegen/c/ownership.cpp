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

std::vector<CountChange> summed(std::vector<CountChange> changes) {
  std::ranges::sort(changes, {}, [](const CountChange& each) { return each.variable.bits; });
  std::vector<CountChange> sums;
  for (const CountChange& each : changes) {
    if (sums.empty() || sums.back().variable.bits != each.variable.bits) sums.push_back({each.variable, 0});
    sums.back().change += each.change;
  }
  return sums;
}

}  // namespace

bool is_counted(Type type) {
  switch (type.sort()) {
    case Sort::union_of:
    case Sort::array: return true;
    case Sort::function: return type.form() == FunctionForm::plain;
    case Sort::layout: return type.layout() != Layout::stack_mutable;
    default: return type.is(Primitive::string);
  }
}

Uses::Uses(Context& context, Block body) { add(context, body); }

void Uses::add(Context& context, Block block) {
  std::vector<std::uint32_t> numbers;
  context.for_each_statement(block, [&](const Statement& statement) {
    numbers.push_back(next_++);
    for (const Argument& argument : statement.arguments) {
      for (const Atom& atom : argument.atoms) {
        if (atom.is_variable) uses_[atom.bits].push_back(numbers.back());
      }
    }
    for (const Arm& arm : statement.arms) add(context, arm.block);
  });
  numbers.push_back(next_);
  blocks_[sched::to_word(block.data())] = std::move(numbers);
}

std::optional<std::size_t> Uses::last_in(Block block, const Atom& variable) const {
  const auto uses = uses_.find(variable.bits);
  if (uses == uses_.end()) return std::nullopt;
  const std::vector<std::uint32_t>& numbers = blocks_.at(sched::to_word(block.data()));
  const auto after = std::ranges::lower_bound(uses->second, numbers.back());
  if (after == uses->second.begin() || after[-1] < numbers.front()) return std::nullopt;
  return std::ranges::upper_bound(numbers, after[-1]) - numbers.begin() - 1;
}

Ownership::Ownership(const Uses& uses, Block block, Atoms owned, Atoms borrowed)
    : uses_(uses), block_(block), releases_(block.size() + 1) {
  own(owned, false);
  own(borrowed, true);
}

void Ownership::own(Atoms variables, bool is_borrowed) {
  for (const Atom& variable : variables) {
    if (!is_counted(variable.type)) continue;
    if (is_borrowed) pending_.push_back({variable, 1});
    const std::optional<std::size_t> last_use = uses_.last_in(block_, variable);
    releases_[last_use ? *last_use + 1 : index_].push_back(variable);
  }
}

std::vector<CountChange> Ownership::advance() {
  const Statement& statement = block_[index_];
  std::vector<CountChange> changes = std::exchange(pending_, {});
  for (const Atom& variable : releases_[index_++]) changes.push_back({variable, -1});
  if (takes_its_arguments(statement)) {
    for (const Argument& argument : statement.arguments) {
      for (const Atom& atom : argument.atoms) {
        if (atom.is_variable && is_counted(atom.type)) changes.push_back({atom, 1});
      }
    }
    for (const Atom& variable : passed_on()) changes.push_back({variable, -1});
  }
  if (!statement.is_tail) own(statement.results, borrows_its_results(statement));
  return summed(std::move(changes));
}

}  // namespace hopacsota::core::codegen

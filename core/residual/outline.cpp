#include "core/residual/outline.h"

#include "core/base/small_vector.h"

namespace hopacsota::core::residual {
namespace {

std::size_t gather_callees(Block block, sched::Stack& stack, SmallVector<Callee>& callees) {
  std::size_t statements = block.size();
  for (const Statement& statement : block) {
    if (statement.operation == Operation::call_method || statement.operation == Operation::make_closure ||
        statement.is(Builtin::while_loop))
      callees.push_back(Callee::of(statement));
    for (const Arm& arm : statement.arms)
      statements += stack.deeper([&] { return gather_callees(arm.block, stack, callees); });
  }
  return statements;
}

}  // namespace

Outline outline_of(Block block, sched::Stack& stack, sched::Arena& lasting) {
  SmallVector<Callee> callees;
  const std::size_t statements = gather_callees(block, stack, callees);
  return {lasting.copy(callees), statements};
}

}  // namespace hopacsota::core::residual

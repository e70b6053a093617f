#include "core/codegen/fsharp/mutables.h"

#include <algorithm>

namespace hopacsota::core::codegen {
namespace {

bool is_assigned(const Statement& statement, std::size_t index) {
  if (statement.is(Builtin::assign)) return index == 0;
  if (statement.operation != Operation::macro || index + 1 == statement.arguments.size() ||
      statement.arguments[index + 1].kind != lowered::PieceKind::text)
    return false;
  const std::string_view next = statement.arguments[index + 1].text().text();
  return next.substr(std::min(next.find_first_not_of(" \t\r\n"), next.size())).starts_with("<-");
}

}  // namespace

void gather_assigned(sched::Stack& stack, Block block, tsl::robin_set<Word>& variables) {
  for (const Statement& statement : block) {
    const bool may_assign = statement.operation == Operation::macro || statement.is(Builtin::assign);
    for (std::size_t index = 0; may_assign && index < statement.arguments.size(); ++index) {
      for (const Atom& atom : statement.atoms(index)) {
        if (atom.is_variable && is_assigned(statement, index)) variables.insert(atom.bits);
      }
    }
    for (const Arm& arm : statement.arms) stack.deeper([&] { gather_assigned(stack, arm.block, variables); });
  }
}

}  // namespace hopacsota::core::codegen

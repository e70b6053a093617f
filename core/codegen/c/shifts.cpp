#include "core/codegen/c/shifts.h"

#include <tsl/robin_set.h>

#include <unordered_map>
#include <vector>

namespace hopacsota::core::codegen {
namespace {

class ShiftWatch {
 public:
  explicit ShiftWatch(Context& context) : context_(context) {}

  void see(Block block) {
    context_.effort().searched_statements += block.size();
    context_.for_each_statement(block, [&](const Statement& statement) {
      see(statement);
      for (const Arm& arm : statement.arms) see(arm.block);
    });
  }

  bool may_shift_negative() const { return has_doubtful_shift_ || (has_shift_ && calls_differ_); }

 private:
  void see(const Statement& statement) {
    if (statement.is(Builtin::dyn) && is_natural(statement.atoms(0)[0])) naturals_.insert(statement.results[0].bits);
    if (statement.is(Builtin::shift_left) && statement.type.is(is_signed_integer)) {
      has_shift_ = true;
      has_doubtful_shift_ |= !is_natural(statement.atoms(0)[0]);
    }
    if (statement.operation == Operation::call_method || statement.is(Builtin::while_loop))
      see_callee(statement, see_call(statement));
    if (statement.operation == Operation::make_closure) see_callee(statement, {});
  }

  bool is_natural(const Atom& atom) const {
    if (!atom.type.is(is_signed_integer)) return false;
    return atom.is_variable ? naturals_.contains(atom.bits) : atom.literal().as_signed() >= 0;
  }

  /// A method is taken to get from every call what it got from the first. Returns the positions of those arguments.
  std::span<const std::size_t> see_call(const Statement& call) {
    const Atoms arguments = call.atoms(0);
    const auto [known, is_first] = natural_arguments_.try_emplace(call.detail);
    for (const std::size_t index : known->second) calls_differ_ |= !is_natural(arguments[index]);
    for (std::size_t index = 0; is_first && index < arguments.size(); ++index) {
      if (is_natural(arguments[index])) known->second.push_back(index);
    }
    return known->second;
  }

  void see_callee(const Statement& call, std::span<const std::size_t> natural_arguments) {
    if (!seen_.insert(residual::Callee::of(call).word).second) return;
    const Specialization& callee = context_.callee(call);
    auto outer = std::exchange(naturals_, {});
    for (const std::size_t index : natural_arguments) naturals_.insert(callee.parameters[index].bits);
    see(callee.block);
    naturals_ = std::move(outer);
  }

  Context& context_;
  tsl::robin_set<Word, WordHash> seen_;
  /// Of the function that is being walked.
  tsl::robin_set<Word, WordHash> naturals_;
  std::unordered_map<Word, std::vector<std::size_t>> natural_arguments_;
  bool has_shift_ = false;
  bool has_doubtful_shift_ = false;
  bool calls_differ_ = false;
};

}  // namespace

bool may_shift_negative(Context& context, const Specialization& main) {
  ShiftWatch watch(context);
  watch.see(main.block);
  return watch.may_shift_negative();
}

}  // namespace hopacsota::core::codegen

#pragma once

#include <tsl/robin_set.h>

#include <unordered_map>
#include <vector>

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

/// Whether a program may shift a negative number left, which has a meaning in Spiral and none in ISO C. It knows only
/// that a literal is not negative, and follows that through variables and the arguments of methods.
class ShiftWatch {
 public:
  void see(const Statement& statement) {
    if (statement.is(Builtin::dyn) && is_natural(statement.atoms(0)[0])) naturals_.insert(statement.results[0].bits);
    if (statement.is(Builtin::shift_left) && statement.type.is(is_signed_integer)) {
      has_shift_ = true;
      has_doubtful_shift_ |= !is_natural(statement.atoms(0)[0]);
    }
    if (statement.operation == Operation::call_method || statement.is(Builtin::while_loop)) see_call(statement);
  }

  /// Runs `write` on a callee. A method is taken to get from every call what it got from the first.
  template <class Write>
  void in_callee(const Statement& call, Atoms parameters, Write&& write) {
    auto outer = std::exchange(naturals_, {});
    if (call.operation != Operation::make_closure) {
      for (const std::size_t index : natural_arguments_.at(call.detail)) naturals_.insert(parameters[index].bits);
    }
    write();
    naturals_ = std::move(outer);
  }

  bool may_shift_negative() const { return has_doubtful_shift_ || (has_shift_ && calls_differ_); }

 private:
  bool is_natural(const Atom& atom) const {
    if (!atom.type.is(is_signed_integer)) return false;
    return atom.is_variable ? naturals_.contains(atom.bits) : atom.literal().as_signed() >= 0;
  }

  void see_call(const Statement& call) {
    const Atoms arguments = call.atoms(0);
    const auto [known, is_first] = natural_arguments_.try_emplace(call.detail);
    for (const std::size_t index : known->second) calls_differ_ |= !is_natural(arguments[index]);
    for (std::size_t index = 0; is_first && index < arguments.size(); ++index) {
      if (is_natural(arguments[index])) known->second.push_back(index);
    }
  }

  /// Of the function that is being written.
  tsl::robin_set<Word, WordHash> naturals_;
  std::unordered_map<Word, std::vector<std::size_t>> natural_arguments_;
  bool has_shift_ = false;
  bool has_doubtful_shift_ = false;
  bool calls_differ_ = false;
};

}  // namespace hopacsota::core::codegen

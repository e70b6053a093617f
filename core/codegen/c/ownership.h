#pragma once

// When the C backend counts references. A block owns some variables, and releases each before the first statement
// after its last use. A call, a constructor or a return takes a reference to what it is given, and what a tail
// statement's block still owns goes with it. Changes to one variable before one statement are summed.

#include <algorithm>
#include <vector>

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

inline bool is_counted(Type type) {
  switch (type.sort()) {
    case Sort::primitive: return type.primitive() == Primitive::string;
    case Sort::union_of:
    case Sort::array: return true;
    case Sort::function: return type.form() == FunctionForm::plain;
    case Sort::layout: return type.layout() != Layout::stack_mutable;
    default: return false;
  }
}

/// Where the variables of one function are used. Statements are numbered from 1 in the order that they are written.
class Uses {
 public:
  Uses(sched::Stack& stack, Block body);

  bool is_used(const Atom& variable) const { return variable.bits < is_used_.size() && is_used_[variable.bits] != 0; }

  bool has_counted() const { return !counted_uses_.empty(); }

  // Whoever writes the function asks these in order, for each block and each statement.
  /// The first number after the block.
  std::uint32_t enter_block() { return block_ends_[blocks_entered_++]; }
  std::uint32_t enter_statement() { return ++statements_entered_; }

  /// The last statement before `end` that uses a counted variable, or 0.
  std::uint32_t last_before(std::uint32_t end, const Atom& variable) const;

 private:
  void add(sched::Stack& stack, Block block);

  std::uint32_t statements_ = 0;
  std::vector<std::uint32_t> block_ends_;
  std::vector<std::uint8_t> is_used_;
  /// Sorted. Each has a counted variable in its high half, and a statement in its low half.
  std::vector<std::uint64_t> counted_uses_;
  std::size_t blocks_entered_ = 0;
  std::uint32_t statements_entered_ = 0;
};

struct CountChange {
  Atom variable;
  int change;
};

/// The changes of count in one block, statement by statement.
class Ownership {
 public:
  /// The function's next block starts with a reference to each of `owned`, and takes one to each of `borrowed`.
  Ownership(Uses& uses, Atoms owned, Atoms borrowed);

  /// Moves to the next statement, and returns what must change before it, by variable number.
  std::span<const CountChange> advance(const Statement& statement) {
    const std::uint32_t number = uses_.enter_statement();
    // Many functions count nothing at all.
    const bool is_idle =
        held_.empty() && !uses_.has_counted() && std::ranges::none_of(statement.results, is_counted, &Atom::type);
    return is_idle ? std::span<const CountChange>() : changes_before(statement, number);
  }
  /// What the blocks of a tail statement start with.
  Atoms passed_on() const { return passed_on_; }

 private:
  struct Held {
    std::uint32_t last_use;
    Atom variable;

    /// So that the top of a heap is the first to be released.
    bool operator<(const Held& other) const { return last_use > other.last_use; }
  };

  std::span<const CountChange> changes_before(const Statement& statement, std::uint32_t number);
  void own(Atoms variables, bool is_borrowed);

  Uses& uses_;
  std::uint32_t end_;
  std::vector<Held> held_;
  std::vector<Atom> passed_on_;
  /// Before the current statement, and before the next.
  std::vector<CountChange> changes_;
  std::vector<CountChange> pending_;
};

}  // namespace hopacsota::core::codegen

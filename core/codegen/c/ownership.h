#pragma once

// When the C backend counts references. A block owns some variables, and releases each before the first statement
// after its last use. A call, a constructor or a return takes a reference to what it is given, and what a tail
// statement's block still owns goes with it. Changes to one variable before one statement are summed.

#include <tsl/robin_map.h>

#include <vector>

#include "core/codegen/context.h"

namespace hopacsota::core::codegen {

bool is_counted(Type type);

/// Where the variables of one function are used. Statements are numbered in the order that they are written.
class Uses {
 public:
  Uses(Context& context, Block body);

  /// The index of the last statement of the block that uses the variable, itself or in a block of its own.
  std::optional<std::size_t> last_in(Block block, const Atom& variable) const;

 private:
  void add(Context& context, Block block);

  std::uint32_t next_ = 0;
  /// For each block, the numbers of its statements and then the first number after it.
  tsl::robin_map<Word, std::vector<std::uint32_t>, WordHash> blocks_;
  tsl::robin_map<Word, std::vector<std::uint32_t>, WordHash> uses_;
};

struct CountChange {
  Atom variable;
  int change;
};

/// The changes of count in one block, statement by statement.
class Ownership {
 public:
  /// The block starts with a reference to each of `owned`, and takes one to each of `borrowed`.
  Ownership(const Uses& uses, Block block, Atoms owned, Atoms borrowed);

  /// Moves to the next statement, and returns what must change before it, by variable number.
  std::vector<CountChange> advance();
  /// What the blocks of the current statement start with.
  Atoms passed_on() const { return index_ == block_.size() ? Atoms(releases_.back()) : Atoms(); }

 private:
  void own(Atoms variables, bool is_borrowed);

  const Uses& uses_;
  Block block_;
  std::size_t index_ = 0;
  /// What to release before each statement, and last what is still owned at the end.
  std::vector<std::vector<Atom>> releases_;
  std::vector<CountChange> pending_;
};

}  // namespace hopacsota::core::codegen

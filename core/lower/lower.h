#pragma once

// Only what `main` can reach is lowered, in pieces that can be written side by side.
//
// The code starts with a *slot* for every global of the program, which will hold a copy of its root node. So a piece
// can mention a global before anything has lowered it. The linker gives each piece its place in the code beforehand,
// from an estimate of its size, and linking is no more than copying. A piece that outgrows its place is lowered again
// elsewhere.

#include <functional>
#include <span>
#include <vector>

#include "core/code/piece.h"
#include "core/infer/checked.h"
#include "sched/support/stack.h"

namespace hopacsota::core::lowered {

class Slots {
 public:
  /// No root is larger.
  static constexpr std::uint32_t bytes = Piece::aligned(sizeof(Function));

  /// For each package, how many globals those before it have.
  explicit Slots(std::span<const std::uint32_t> firsts) : firsts_(firsts) {}

  std::uint32_t index_of(const infer::Global& global) const { return firsts_[global.package] + global.number; }
  std::uint32_t offset_of(const infer::Global& global) const { return index_of(global) * bytes; }

 private:
  std::span<const std::uint32_t> firsts_;
};

/// One thing to lower: a global, or an instance of it.
struct Job {
  const infer::Global* global;
  const infer::Instance* instance;
  /// Neither is set for a module or a builtin.
  const syntax::Definition* definition;
  const infer::Notes* notes;
  /// The id of a nominal or a prototype.
  std::uint32_t number;
};

/// A large type that mentions no variable. Later pieces use it, or each might hold a copy.
struct SharedType {
  /// The inferred type, or the global.
  const void* source;
  TypeId id;
};

/// What goes in one piece.
struct Order {
  std::span<const Job> jobs;
  Slots slots;
  /// Sorted by source.
  std::span<const SharedType> shared_types;
  std::uint32_t origin;
  std::uint32_t room;
};

struct Root {
  /// A term or a type; for a nominal, its body.
  std::uint32_t id;
  /// As in `Nominal`.
  bool has_terms = false;
};

struct Lowered {
  Piece piece;
  /// One for each job.
  std::vector<Root> roots = {};
  /// The globals whose slots it mentions, some more than once.
  std::vector<const infer::Global*> mentions = {};
  std::vector<SharedType> shared_types = {};
};

/// No package may have errors. `on_progress` is called after each job, with the bytes that it has written.
Lowered lower(const Order& order, const Dialect& dialect, sched::Interner& names, sched::Stack& stack,
              const std::function<void(std::size_t)>& on_progress);

}  // namespace hopacsota::core::lowered

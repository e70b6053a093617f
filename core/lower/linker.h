#pragma once

#include <tsl/robin_map.h>

#include <deque>
#include <vector>

#include "core/code/code.h"
#include "core/lower/lower.h"

namespace hopacsota::core::lowered {

struct CheckedPackage {
  const infer::DeclaredPackage* declared;
  /// One for each of its batches.
  std::span<const infer::CheckedBatch* const> batches;
};

/// Finds what has to be lowered, gives it out in orders, and joins the pieces. What it does depends only on the
/// sequence of calls.
class Linker {
 public:
  /// The instances of the last package are in force.
  Linker(std::span<const CheckedPackage> packages, Slots slots, std::uint32_t global_count);

  TermId reach(const infer::Global& global);

  /// None if no job waits, or if it is better to wait for a result. An order lasts as long as the arena.
  const Order* next_order(sched::Arena& arena);
  /// Results must come in the sequence of their orders, and last until `finish`.
  void take(const Order& order, const Lowered& result);
  Code finish() &&;

 private:
  struct Done {
    const Order* order;
    const Lowered* result;
  };

  void add_job(const Job& job);
  const infer::Notes* notes_at(infer::BatchPlace place) const;
  /// Adds the instances whose prototype and nominal have both been reached, now that this one has.
  void reach_instances(const infer::Global& global);
  std::size_t room_per_node() const;
  const Order* place_order(std::span<const Job> jobs, std::size_t room, sched::Arena& arena);
  void link(const Job& job, Root root, Code& code);

  static constexpr std::uint32_t unreached = UINT32_MAX;

  std::span<const CheckedPackage> packages_;
  Slots slots_;
  /// By slot: the id of a nominal or a prototype, and 0 for any other global that has been reached.
  std::vector<std::uint32_t> numbers_;
  std::vector<Nominal> nominals_;
  std::uint32_t prototype_count_ = 0;
  /// By the slot of the prototype, and of the nominal.
  tsl::robin_map<std::uint32_t, std::vector<const infer::Instance*>> instances_;

  std::vector<Job> jobs_;
  /// The first job that is in no order, and the size of those from there on.
  std::size_t next_job_ = 0;
  std::size_t waiting_nodes_ = 0;
  /// The orders whose results it has not taken.
  std::size_t under_way_ = 0;
  /// The most bytes for a node that any piece has taken.
  std::size_t densest_ = 0;
  std::deque<Done> outgrown_;
  std::vector<Done> done_;
  std::size_t end_;
  /// Those of all pieces so far, and as many of them as orders are given.
  std::vector<SharedType> shared_types_;
  std::span<const SharedType> given_types_;
};

}  // namespace hopacsota::core::lowered

#pragma once

#include <vector>

#include "core/infer/global.h"
#include "sched/support/arena.h"

namespace hopacsota::core::infer {

/// The instances in force: one for each prototype and nominal. A package shares what it takes from its dependencies,
/// so a long chain of them costs no more than its instances do.
class Instances {
 public:
  const Instance* find(const Global* prototype, const Global* nominal) const;
  /// Replaces an instance of the same prototype and nominal.
  void add(const Instance* instance, sched::Arena& arena);
  /// Takes those of the other that have no rival here, or a lower precedence than it.
  void include(Instances other, sched::Arena& arena);
  /// By file, and in source order within one.
  std::vector<const Instance*> all() const;

  struct Node;

 private:
  const Node* root_ = nullptr;
};

}  // namespace hopacsota::core::infer

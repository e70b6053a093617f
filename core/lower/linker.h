#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <vector>

#include "core/base/dialect.h"
#include "core/code/code.h"
#include "core/infer/checked.h"
#include "sched/support/stack.h"

namespace hopacsota::core::lowered {

/// Gives each global its one node, and lowers a definition only once something mentions it.
class Linker {
 public:
  Linker(Code& code, const infer::CheckedPackage& package, const Dialect& dialect, sched::Interner& names,
         sched::Stack& stack);

  TermId term(const infer::Global& global);
  TypeId type(const infer::Global& global);
  PrototypeId prototype(const infer::Global& global);

  /// Lowers all that has been mentioned so far, and all that this mentions.
  void finish();

  Code& code;
  const Dialect& dialect;
  sched::Interner& names;
  sched::Stack& stack;
  /// The inferred types that have been lowered and mention no variable.
  tsl::robin_map<const infer::Type*, TypeId> closed_types;

 private:
  TypeId nominal(const infer::Nominal& nominal);
  /// Queues the instances whose prototype and nominal have both been reached, now that this one has.
  void reach_instances(const infer::Global& global);

  std::span<const infer::Nominal* const> erased_families_;
  tsl::robin_map<const infer::Global*, TermId> terms_;
  tsl::robin_map<const infer::Global*, TypeId> types_;
  /// The ids of prototypes and nominals.
  tsl::robin_map<const infer::Global*, std::uint32_t> numbers_;
  std::uint32_t prototype_count_ = 0;
  tsl::robin_map<const infer::Global*, std::vector<const infer::Instance*>> instances_;
  std::vector<std::function<void()>> waiting_;
};

}  // namespace hopacsota::core::lowered

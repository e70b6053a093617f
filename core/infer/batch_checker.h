#pragma once

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

/// Checks the terms of one batch. It writes only to its own result.
class BatchChecker final : Checker {
 public:
  BatchChecker(const Batch& batch, CheckedBatch& result, const ResultOf& result_of, const Progress& on_progress,
               sched::Interner& names, sched::Stack& stack);

  void run();

 private:
  using Tasks = std::span<const Task>;

  // batch_checker.cpp

  const Type* type_of_term(const TermGlobal& global) override;
  Usage earlier_usage() override;
  const CheckedBatch& result_for(const Batch& batch);

  /// Checks the first, with any that turn out to be recursive with it, and returns their number.
  std::size_t check(Tasks tasks);
  Notes& start_notes(const Task& task, const Definition& definition, BatchPlace place);
  /// A trial gives false if it meets a term that is not bound.
  bool check_terms(Tasks tasks, bool is_recursive, bool is_trial = false);
  void check_instance(const Task& task);

  // recursion.cpp

  std::size_t check_inferring_recursion(Tasks tasks);
  /// How many tasks the first needs, itself included, if they all need it in turn; or else 0.
  std::size_t recursive_group(Tasks tasks);
  std::vector<Name> unbound_names(const Task& task);
  /// Undoes a look at a definition, before which there were this many diagnostics.
  void forget(std::size_t diagnostics);

  const Batch& batch_;
  CheckedBatch& result_;
  const ResultOf& result_of_;
  std::span<CheckedTerm> terms_;
  /// Some of the results that it has asked for.
  std::array<std::pair<const Batch*, const CheckedBatch*>, 32> known_ = {};
};

/// An inferred recursive block has at most so many definitions after its first.
inline constexpr std::size_t most_followers = 64;

}  // namespace hopacsota::core::infer

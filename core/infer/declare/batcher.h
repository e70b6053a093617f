#pragma once

#include <vector>

#include "core/infer/check.h"

namespace hopacsota::core::infer {

/// Gathers a package's tasks into batches, by a rule that depends on the source alone.
class Batcher {
 public:
  explicit Batcher(DeclaredPackage& package) : package_(package) {}

  /// Returns how many nodes it has looked at.
  std::size_t begin_file(const ParsedSource& file, const Layer& layer);
  /// Gives the place of the task's first definition. `statement` counts those of the file before it.
  BatchPlace add(const Task& task, std::size_t statement);
  void end_file() { end_batch(); }

 private:
  std::size_t find_reaches(const ParsedSource& file);
  void end_batch();

  DeclaredPackage& package_;
  const SourceFile* source_ = nullptr;
  const Layer* layer_ = nullptr;
  /// Where recursion is inferred: for each statement, the last that might be in one block with it.
  std::vector<std::size_t> reaches_;

  Batch* batch_ = nullptr;
  std::vector<Task> tasks_;
  std::size_t nodes_ = 0;
  /// The first statement that the batch can do without.
  std::size_t free_from_ = 0;
};

}  // namespace hopacsota::core::infer

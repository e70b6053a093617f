#include "core/infer/declare/batcher.h"

#include <ranges>

#include "core/infer/batch_checker.h"

namespace hopacsota::core::infer {
namespace {

/// A batch takes definitions while it has at most so many nodes of syntax; a larger definition is alone. Larger batches
/// wait for each other without need, which a small package feels most, and smaller ones cost more than they hold.
std::size_t nodes_per_batch(std::size_t earlier_batches) {
  return std::min<std::size_t>(128 + 2 * earlier_batches, 400);
}

}  // namespace

std::size_t Batcher::begin_file(const ParsedSource& file, const Layer& layer) {
  source_ = file.source;
  layer_ = &layer;
  reaches_.clear();
  return package_.rules.infers_recursion && file.parts.front()->top_down ? find_reaches(file) : 0;
}

/// A block runs to the last definition that its first one names. Here any variable counts, even one that is bound.
std::size_t Batcher::find_reaches(const ParsedSource& file) {
  std::size_t statement = 0;
  for (const syntax::Ast* part : file.parts) statement += part->statements.size();
  reaches_.resize(statement);
  sched::Arena arena;
  NameTable<std::size_t> next_named;
  std::size_t scanned = 0;
  for (const syntax::Ast* part : std::views::reverse(file.parts)) {
    for (const syntax::Statement& each : std::views::reverse(part->statements)) {
      --statement;
      if (each.kind != syntax::StatementKind::term) continue;
      const syntax::Definition& definition = (*part)[each.definitions].front();
      const auto mention = [&](Name name) {
        const std::size_t* later = name == definition.name.name ? nullptr : next_named.find(name);
        if (later != nullptr && *later - statement <= most_followers)
          reaches_[statement] = std::max(reaches_[statement], *later);
      };
      for (std::uint32_t term = definition.first.terms; term < definition.end.terms; ++term) {
        if (const auto id = static_cast<syntax::TermId>(term); part->kind(id) == syntax::TermKind::variable)
          mention(part->get<syntax::Variable>(id).name);
      }
      scanned += definition.end.terms - definition.first.terms;
      next_named.at(definition.name.name, arena) = statement;
    }
  }
  return scanned;
}

BatchPlace Batcher::add(const Task& task, std::size_t statement) {
  std::size_t nodes = 0;
  for (const syntax::Definition& definition : task.definitions) nodes += definition.node_count();
  if (nodes_ + nodes > nodes_per_batch(package_.batches.size()) && statement >= free_from_) end_batch();
  if (batch_ == nullptr) {
    batch_ = package_.arena.make<Batch>(&package_, static_cast<std::uint32_t>(package_.batches.size()), source_, layer_,
                                        task.ast->top_down);
    package_.batches.push_back(batch_);
  }
  if (!reaches_.empty()) free_from_ = std::max(free_from_, reaches_[statement] + 1);
  nodes_ += nodes;
  tasks_.push_back(task);
  return {batch_, std::exchange(batch_->size, batch_->size + static_cast<std::uint32_t>(task.definitions.size()))};
}

void Batcher::end_batch() {
  if (batch_ != nullptr) std::exchange(batch_, nullptr)->tasks = package_.arena.copy(tasks_);
  tasks_.clear();
  nodes_ = free_from_ = 0;
}

}  // namespace hopacsota::core::infer

#include "core/codegen/drafting.h"

#include <ranges>

namespace hopacsota::core::codegen {
namespace {

/// A body costs the engine about as much as ten statements do.
constexpr std::size_t statements_of_a_batch = 400;
constexpr std::size_t bytes_of_a_step = 32;

}  // namespace

std::uint64_t DraftsKind::draft(sched::Body& body, sched::Words callees, Sheet& sheet) const {
  std::size_t statements = 0;
  for (const sched::Word callee : callees) statements += 1 + function_of(body, {callee}).outline.statements;
  sheet.expect(statements);
  const Desk desk{dialect_, types_, body.stack(), body.lasting(), sheet};
  for (const sched::Word callee : callees) {
    drafter_.draft(desk, {callee}, function_of(body, {callee}));
    sheet.end_draft();
  }
  return statements + sheet.size() / bytes_of_a_step;
}

void DraftsKind::run(sched::Body& body, sched::Words key, sched::Owner<Sheet> owner) const {
  Sheet sheet;
  body.spend(draft(body, key, sheet));
  std::move(owner).fill(0, std::move(sheet));
}

// Depth first, so that the batches are in about the order in which the walk needs them.
Functions::Functions(const DraftsKind& kind, sched::Body& body) : kind_(kind), body_(body) {
  std::size_t statements = 0;
  for (std::vector<residual::Callee> pending(1); !pending.empty();) {
    const residual::Callee callee = kind.as_drafted(pending.back());
    pending.pop_back();
    if (!indices_.try_emplace(callee.word, functions_.size()).second) continue;
    if (statements >= statements_of_a_batch) {
      body.fork(kind, key_of(batches_.size() - 1));
      statements = 0;
    }
    if (statements == 0) batches_.push_back({functions_.size()});
    const residual::Specialization& function = kind.function_of(body, callee);
    functions_.push_back({&function, batches_.size() - 1});
    callees_.push_back(callee.word);
    statements += 1 + function.outline.statements;
    for (const residual::Callee next : std::views::reverse(function.outline.callees)) pending.push_back(next);
  }
  if (batches_.size() > 1) {
    body.fork(kind, key_of(batches_.size() - 1));
  } else {
    own_sheet_ = std::make_shared<Sheet>();
    own_steps_ = kind.draft(body, callees_, *own_sheet_);
    batches_[0].sheet = own_sheet_.get();
  }
}

sched::Words Functions::key_of(std::size_t batch) const {
  const std::size_t end = batch + 1 < batches_.size() ? batches_[batch + 1].first : callees_.size();
  return sched::Words(callees_).first(end).subspan(batches_[batch].first);
}

Draft Functions::draft(std::size_t index) {
  Batch& batch = batches_[functions_[index].batch];
  if (batch.sheet == nullptr) batch.sheet = &body_.await_result(kind_, key_of(functions_[index].batch));
  return batch.sheet->draft(index - batch.first);
}

void Functions::hand_over(Output& output) const {
  output.sheets.push_back(own_sheet_);
  output.effort.drafting_steps += own_steps_;
}

}  // namespace hopacsota::core::codegen

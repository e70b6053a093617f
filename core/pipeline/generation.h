#pragma once

#include "core/codegen/generate.h"
#include "core/eval/program.h"

namespace hopacsota::core {

/// Code generation is a body too, since naming a type can fill a type cell, and since it forks the drafts.
class GenerationKind final : public eval::SpiralKind<codegen::Output> {
 public:
  GenerationKind(const eval::Program& program, const BuildOptions& options, const residual::Specialization& main);

 private:
  Filling evaluate(sched::Body& body, sched::Words key, sched::Label<codegen::Output> label) const override;

  const BuildOptions& options_;
  const residual::Specialization& main_;
  codegen::Generator generator_;
  codegen::DraftsKind drafts_;
};

}  // namespace hopacsota::core

#pragma once

#include <string>

#include "core/eval/program.h"

namespace hopacsota::core {

/// Code generation is a body too, since naming a type can fill a type cell.
class GenerationKind final : public eval::SpiralKind<std::string> {
 public:
  GenerationKind(const eval::Program& program, const BuildOptions& options, const residual::Specialization& main)
      : SpiralKind(program, "generation"), options_(options), main_(main) {}

 private:
  Filling evaluate(sched::Body& body, sched::Words key, sched::Label<std::string> label) const override;

  const BuildOptions& options_;
  const residual::Specialization& main_;
};

}  // namespace hopacsota::core

#include "core/pipeline/generation.h"

#include "core/eval/evaluator.h"
#include "core/eval/stops.h"
#include "core/eval/values/show.h"

namespace hopacsota::core {
namespace {

class EvaluatorHost final : public codegen::Host {
 public:
  EvaluatorHost(const eval::Program& program, sched::Body& body)
      : evaluator_(program, body, program.backend, program.code.get(program.code.main).at) {}

  residual::Place place() { return evaluator_.place(); }

 private:
  residual::Atoms open(residual::Type type) override {
    eval::Builder& builder = evaluator_.builder();
    builder.set_next_variable(0);
    return builder.atoms_of(builder.fresh(type));
  }

  std::string show(residual::Type type) override { return eval::show_briefly(evaluator_.code(), type); }
  void charge(std::size_t steps) override { evaluator_.charge(steps); }

  void fail(Diagnostic diagnostic, std::span<const residual::Place* const> places) override {
    for (const residual::Place* caller : places.first(places.size() - 1))
      eval::append_place(evaluator_.code(), *caller, diagnostic.trace);
    throw eval::BodyError(std::move(diagnostic), *places.back(), "codegen-error");
  }

  eval::Evaluator evaluator_;
};

codegen::Generator generator_for(const BuildOptions& options) {
  if (options.emit == Emit::residual) return codegen::listing_generator;
  switch (options.backend) {
    case Backend::c: return codegen::c_generator;
    case Backend::fsharp: break;
  }
  return codegen::fsharp_generator;
}

}  // namespace

GenerationKind::GenerationKind(const eval::Program& program, const BuildOptions& options,
                               const residual::Specialization& main)
    : SpiralKind(program, "generation"),
      options_(options),
      main_(main),
      generator_(generator_for(options)),
      drafts_(generator_.drafter, program.dialect, program.types, main) {}

GenerationKind::Filling GenerationKind::evaluate(sched::Body& body, sched::Words /*key*/,
                                                 sched::Label<codegen::Output> /*label*/) const {
  EvaluatorHost host(program(), body);
  return {{},
          generator_.write({main_, host.place(), row_of(options_.backend), program().dialect, program().types,
                            program().names, body, host, drafts_})};
}

}  // namespace hopacsota::core

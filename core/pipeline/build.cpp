#include "core/build/build.h"

#include <tsl/robin_set.h>

#include <algorithm>

#include "core/codegen/generate.h"
#include "core/diagnostics/render.h"
#include "core/eval/stops.h"

namespace hopacsota::core {
namespace {

/// Code generation is a body too, since naming a type can fill a type cell.
class GenerationKind final : public eval::SpiralKind<std::string> {
 public:
  GenerationKind(const eval::Program& program, codegen::Generator generator, const eval::Specialization& main)
      : SpiralKind(program, "generation"), generator_(generator), main_(main) {}

 private:
  Filling evaluate(sched::Body& body, sched::Words /*key*/, sched::Label<std::string> /*label*/) const override {
    return {{}, generator_(program(), body, main_)};
  }

  codegen::Generator generator_;
  const eval::Specialization& main_;
};

codegen::Generator generator_for(const BuildOptions& options) {
  if (options.emit == Emit::residual) return codegen::generate_listing;
  return options.backend == Backend::c ? codegen::generate_c : codegen::generate_fsharp;
}

/// Gathers the outcome of the runs that follow the front end.
class Compilation {
 public:
  Compilation(sched::Engine& engine, const AnalysisView& view, const BuildOptions& options, Defect defect)
      : engine_(engine),
        options_(options),
        defect_(defect),
        program_(view.code, view.analysis.sources, view.names, options, engine.salt()),
        diagnostics_(view.analysis.diagnostics) {}

  sched::Outcome run() && {
    engine_.limit_nesting(options_.limits.nested_bodies);
    if (const eval::Specialization* main = take(engine_.run("evaluate", program_.main))) {
      const GenerationKind generation(program_, generator_for(options_), *main);
      // The C backend collects its own globals.
      if (const std::string* code = take(engine_.run("generate", generation)))
        outcome_.output = options_.backend == Backend::c ? *code : globals_ + *code;
    }
    outcome_.diagnostics = render(diagnostics_, program_.sources, options_.diagnostics);
    return std::move(outcome_);
  }

 private:
  /// Takes a run's effects and its error, and returns its result if it has one.
  template <class Result>
  const Result* take(sched::Merged<Result> merged) {
    if (defect_ == Defect::name_order) {
      std::ranges::stable_sort(merged.effects, {},
                               [&](const sched::Effect& effect) { return program_.name(effect.text).hash(); });
    }
    for (const sched::Effect& effect : merged.effects) {
      if (static_cast<eval::Channel>(effect.channel) == eval::Channel::print) {
        outcome_.prints += effect.text;
      } else if (seen_globals_.insert(effect.text).second) {
        globals_.append(effect.text).push_back('\n');
      }
    }
    if (!merged.stop) return merged.result;
    const auto* error = static_cast<const eval::BodyError*>(merged.stop->failure);
    outcome_.status = error != nullptr ? error->status : eval::evaluation_failed;
    diagnostics_.push_back(eval::explain(program_, *merged.stop));
    return nullptr;
  }

  sched::Engine& engine_;
  const BuildOptions& options_;
  Defect defect_;
  const eval::Program program_;
  std::vector<Diagnostic> diagnostics_;
  sched::Outcome outcome_;
  std::string globals_;
  tsl::robin_set<std::string_view> seen_globals_;
};

}  // namespace

sched::Outcome compile(sched::Engine& engine, const AnalysisView& view, const BuildOptions& options, Defect defect) {
  const Analysis& analysis = view.analysis;
  if (analysis.status == "ok" && options.emit >= Emit::residual)
    return Compilation(engine, view, options, defect).run();
  return {analysis.status, analysis.emitted, {}, render(analysis.diagnostics, analysis.sources, options.diagnostics)};
}

}  // namespace hopacsota::core

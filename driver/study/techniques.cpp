#include "driver/study/techniques.h"

#include "driver/study/weights.h"

namespace hopacsota::driver {
namespace {

/// Inference annotates every join point of a `.spi` file but those under `real`.
std::string annotation_at(const sim::Origin& origin) {
  if (origin.position.find(".spir:") != std::string::npos)
    return "in a .spir file, write `inl f x = (join BODY) : TYPE`; the result type of a `let` does not count";
  return "in a .spi file, write `real (join BODY) : TYPE`, or move the `join` out of `real`";
}

}  // namespace

sim::StudyOptions model_for_spiral(sim::StudyOptions model) {
  using Change = sim::Technique::Change;
  // These are the compiler's own serial work, and no body of the program.
  for (sim::Technique& general : model.techniques) {
    general.spared_kinds = {"start-up", "numbering", "naming",   "joining", "searching",
                            "pruning",  "merge",     "clearing", "writing"};
  }
  model.techniques.insert(model.techniques.begin(),
                          {{.id = "annotate",
                            .advice = "annotate this join point",
                            .change = Change::no_wait,
                            .kinds = {"method"},
                            .is_simulated_only = false,
                            .spelling = annotation_at},
                           {.id = "hint",
                            .advice = "take every method's type as a hint from an earlier build, with --hints",
                            .change = Change::no_wait,
                            .kinds = {"method"},
                            .is_simulated_only = false,
                            .is_wholesale = true}});
  return model;
}

std::vector<sim::Alternative> alternatives_to(core::BuildOptions options, const sim::Capture& captured,
                                              const sim::CaptureOptions& how) {
  if (options.chosen_validation() == core::Validation::cached) return {};
  options.validation = core::Validation::cached;
  sim::Capture cached = capture_program(std::move(options), how);
  if (cached.execution.outcome.status != "ok") return {};
  if (cached.execution.statistics.bodies == captured.execution.statistics.bodies) return {};
  return {{"cache-validation", "cache the validations, with --validation cached", std::move(cached.graph.shape),
           cached.graph.whole_build}};
}

}  // namespace hopacsota::driver

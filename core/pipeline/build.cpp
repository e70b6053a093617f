#include "core/pipeline/build.h"

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <functional>

#include "core/diagnostics/render.h"
#include "core/eval/hints/forecasts.h"
#include "core/eval/stops.h"
#include "core/pipeline/generation.h"
#include "core/residual/globals.h"

namespace hopacsota::core {
namespace {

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
    const Limits& limits = options_.limits;
    engine_.limit_nesting(limits.nested_bodies);
    engine_.limit_totals({limits.bodies, limits.build_steps, limits.build_mebibytes << 20});
    const eval::Specialization* main = take(engine_.run("evaluate", program_.main));
    if (main != nullptr && options_.other_entries.empty()) {
      const GenerationKind generation(program_, options_, *main);
      if (const codegen::Output* code = take(engine_.run("generate", generation))) deliver(with_globals(*code));
    }
    if (main != nullptr && options_.new_hints != nullptr) *options_.new_hints = eval::hints_after(program_, engine_);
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
      } else if (seen_globals_.insert(effect.text).second ||
                 (options_.dialect->repeats_global_fragments && residual::is_fragment(effect.text))) {
        globals_.push_back(effect.text);
      }
    }
    if (!merged.stop) return merged.result;
    const auto* error = static_cast<const eval::BodyError*>(merged.stop->failure);
    outcome_.status = error != nullptr ? error->status : eval::evaluation_failed;
    diagnostics_.push_back(eval::explain(program_, *merged.stop));
    return nullptr;
  }

  std::string globals_text() const {
    std::string text;
    for (const std::string_view global : globals_) text.append(global).push_back('\n');
    return text;
  }

  std::string with_globals(const codegen::Output& code) {
    if (options_.probe != nullptr) options_.probe->generation = code.effort;
    if (row_of(options_.backend).collects_globals) globals_.clear();
    std::string text = globals_text();
    const std::size_t start = text.size();
    code.append_to(text);
    if (!options_.dialect->drops_unused_code || options_.emit != Emit::code || globals_.empty()) return text;
    if (options_.probe != nullptr) options_.probe->pruned_bytes = text.size();
    if (residual::drop_unused_globals(globals_, std::string_view(text).substr(start)))
      text.replace(0, start, globals_text());
    return text;
  }

  void deliver(std::string text) {
    if (options_.probe != nullptr && !options_.dialect->absent_arm_markers.empty())
      options_.probe->searched_bytes = text.size();
    for (const std::string_view marker : options_.dialect->absent_arm_markers) {
      const std::boyer_moore_horspool_searcher searcher(marker.begin(), marker.end());
      const std::size_t at = std::search(text.begin(), text.end(), searcher) - text.begin();
      if (at == text.size()) continue;
      outcome_.status = "codegen-error";
      diagnostics_.push_back(
          {ErrorCode::absent_backend_arm,
           program_.code[program_.code.get(program_.code.main).at],
           fmt::format("the program uses a library function that has no arm for {}", row_of(options_.backend).language),
           {},
           text.substr(at, text.find('\n', at) - at)});
      return;
    }
    outcome_.output = std::move(text);
  }

  sched::Engine& engine_;
  const BuildOptions& options_;
  Defect defect_;
  const eval::Program program_;
  std::vector<Diagnostic> diagnostics_;
  sched::Outcome outcome_;
  std::vector<std::string_view> globals_;
  tsl::robin_set<std::string_view> seen_globals_;
};

}  // namespace

sched::Outcome compile(sched::Engine& engine, const AnalysisView& view, const BuildOptions& options, Defect defect) {
  const Analysis& analysis = view.analysis;
  if (Probe* probe = options.probe) {
    probe->source_bytes = 0;
    for (const auto& file : analysis.sources.files()) probe->source_bytes += file->text.size();
  }
  if (analysis.status == "ok" && options.emit >= Emit::residual)
    return Compilation(engine, view, options, defect).run();
  return {analysis.status, analysis.emitted, {}, render(analysis.diagnostics, analysis.sources, options.diagnostics)};
}

}  // namespace hopacsota::core

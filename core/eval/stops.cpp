#include "core/eval/stops.h"

#include <fmt/core.h>

#include "core/eval/key_growth.h"
#include "core/eval/runaway.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

void add_cycle_of_bodies(std::span<const sched::PathStep> path, Diagnostic& diagnostic) {
  // The cycle shows in the last steps, and describing a body is not free.
  constexpr std::size_t enough = 256;
  std::vector<sched::Description> bodies;
  for (const sched::PathStep& step : path.last(std::min(path.size(), enough)))
    bodies.push_back(step.kind->describe(step.key));
  std::vector<Lap> laps;
  for (const sched::Description& body : bodies) {
    const auto first = std::ranges::find(bodies, body.position, &sched::Description::position);
    laps.push_back({static_cast<Word>(first - bodies.begin()), body.name});
  }
  add_cycle_note(laps, diagnostic);
}

Diagnostic explain_cycle(const Program& program, const sched::Stop& stop) {
  const bool is_type = stop.path.back().kind == &program.type_cells;
  Diagnostic diagnostic =
      is_type ? Diagnostic{ErrorCode::type_needs_itself, {}, "this type is opened while it is still being defined"}
              : Diagnostic{ErrorCode::unannotated_recursion, {}, "this join point needs its own return type"};
  add_cycle_of_bodies(std::span(stop.path).subspan(stop.cycle_start), diagnostic);
  if (!is_type) diagnostic.notes.emplace_back("annotate it, as in `(join ...) : i32`");
  return diagnostic;
}

Diagnostic explain_specializing(const Program& program, const sched::Stop& stop, ErrorCode code, std::string message,
                                std::string_view flag) {
  Diagnostic diagnostic{code, {}, std::move(message)};
  add_cycle_of_bodies(stop.path, diagnostic);
  const sched::KindBase* kind = add_key_notes(program, stop, diagnostic);
  diagnostic.notes.push_back(fmt::format(
      "{}; if it does end, raise {}",
      kind == &program.type_cells
          ? "each new type argument makes a new type, so one that exists at run time cannot hold itself at a larger one"
          : "each new compile-time argument makes a new specialization, so `dyn` the one that keeps changing",
      flag));
  return diagnostic;
}

Diagnostic explain_nesting(const Program& program, const sched::Stop& stop) {
  return explain_specializing(program, stop, ErrorCode::nested_bodies_limit,
                              fmt::format("more than {} specializations are nested here", program.limits.nested_bodies),
                              "--max-nested-bodies");
}

Diagnostic explain_totals(const Program& program, const sched::Stop& stop) {
  const Limits& limits = program.limits;
  if (stop.meter->totals().bodies > limits.bodies) {
    return explain_specializing(program, stop, ErrorCode::bodies_limit,
                                fmt::format("this build has more than {} specializations", limits.bodies),
                                "--max-bodies");
  }
  if (stop.meter->totals().steps > limits.build_steps) {
    return explain_specializing(program, stop, ErrorCode::build_step_limit,
                                fmt::format("this build takes more than {} steps, in {} specializations",
                                            limits.build_steps, stop.meter->totals().bodies),
                                "--max-build-steps");
  }
  return explain_specializing(program, stop, ErrorCode::build_memory_limit,
                              fmt::format("this build takes more than {} MiB, in {} specializations",
                                          limits.build_mebibytes, stop.meter->totals().bodies),
                              "--max-build-memory");
}

Diagnostic explain_cause(const Program& program, const sched::Stop& stop) {
  switch (stop.cause) {
    case sched::Stop::Cause::failure: return static_cast<const BodyError*>(stop.failure)->diagnostic;
    case sched::Stop::Cause::cycle: return explain_cycle(program, stop);
    case sched::Stop::Cause::too_large: return explain_totals(program, stop);
    case sched::Stop::Cause::too_deep: return explain_nesting(program, stop);
    case sched::Stop::Cause::mismatch: break;
  }
  return {ErrorCode::types_differ,
          {},
          std::string(arm_types_differ),
          show_briefly(program.code, Type(stop.expected)),
          show_briefly(program.code, Type(stop.observed))};
}

}  // namespace

void append_place(const lowered::Code& code, const Place& place, std::vector<Span>& trace) {
  const auto start = static_cast<std::ptrdiff_t>(trace.size());
  trace.push_back(code[place.at]);
  trace.push_back(code[place.enclosing]);
  for (const CallChain* call = place.calls; call != nullptr; call = call->outer) trace.push_back(code[call->at]);
  std::reverse(trace.begin() + start, trace.end());
}

Diagnostic explain(const Program& program, const sched::Stop& stop) {
  Diagnostic diagnostic = explain_cause(program, stop);
  std::vector<Span>& trace = diagnostic.trace;
  const auto append_site = [&](sched::Site site) {
    if (site != nullptr) append_place(program.code, *static_cast<const Place*>(site), trace);
  };
  for (const sched::PathStep& step : stop.path) append_site(step.site);
  if (stop.cause == sched::Stop::Cause::mismatch) append_site(stop.site);
  if (stop.cause == sched::Stop::Cause::failure) append_site(&static_cast<const BodyError*>(stop.failure)->place);

  // The calls of one curried application start at one place, and are shown once.
  std::erase_if(trace, [](Span span) { return span.file == FileId::none; });
  std::ranges::reverse(trace);
  const auto repeats = std::ranges::unique(
      trace, [](Span one, Span other) { return one.file == other.file && one.begin == other.begin; });
  trace.erase(repeats.begin(), repeats.end());
  std::ranges::reverse(trace);
  if (!trace.empty()) {
    diagnostic.span = trace.back();
    trace.pop_back();
  }

  if (std::ranges::find(stop.path, &program.validations, &sched::PathStep::kind) != stop.path.end()) {
    diagnostic.notes.emplace_back(
        "this is in a discarded arm of a backend switch, which is validated apart from its caller; if it relies on "
        "what the caller has branched on, try `--validation in-place`");
  }
  return diagnostic;
}

}  // namespace hopacsota::core::eval

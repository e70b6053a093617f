// The evaluator's rates, and how a whole build grows with its program.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "core/pipeline/test_workspace.h"
#include "driver/study/generate.h"

namespace hopacsota::core {
namespace {

/// Evaluates and generates code, with the front end done beforehand. Returns the last build's statistics.
sched::Statistics compile_repeatedly(benchmark::State& state, const test::Workspace& workspace,
                                     const std::function<sched::Policy()>& next_policy) {
  std::shared_ptr<const Analysis> analysis;
  const auto build = [&](sched::Engine& engine) {
    if (!analysis) analysis = analyze(engine, workspace.options);
    return compile(engine, *analysis, workspace.options);
  };
  sched::Execution last = sched::execute(build, {});
  if (last.outcome.status != "ok") state.SkipWithError(last.outcome.diagnostics.c_str());
  while (state.KeepRunning()) last = sched::execute(build, next_policy());
  return last.statistics;
}

sched::Policy recursion() { return {}; }

void evaluator_steps(benchmark::State& state) {
  test::Workspace workspace;
  workspace.write_main(R"(
inl rec fibonacci (n : i32) : i32 = if n < 2 then n else fibonacci (n - 1) + fibonacci (n - 2)
inl main () = fibonacci 18)");
  const std::uint64_t steps = compile_repeatedly(state, workspace, recursion).steps;
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(steps));
}
BENCHMARK(evaluator_steps);

/// An item is one key of a list of this many literals, written, hashed and found.
void key_building(benchmark::State& state) {
  constexpr int calls = 2000;
  test::Workspace workspace;
  workspace.write_bottom_up_main(fmt::format(R"(
inl rec list n = if n = 0 then () else n, list (n - 1)
inl method items = join (inl _ = items in ())
inl rec repeat n items = if n = 0 then () else (method items . repeat (n - 1) items)
inl main () = repeat {} (list {}))",
                                             calls, state.range()));
  compile_repeatedly(state, workspace, recursion);
  state.SetItemsProcessed(state.iterations() * calls);
}
BENCHMARK(key_building)->Arg(1)->Arg(100);

void simulated_schedules(benchmark::State& state) {
  test::Workspace workspace;
  workspace.options.entry = FIXTURES "/schedule/prints.spi";
  std::uint64_t seed = 0;
  compile_repeatedly(state, workspace, [&] { return policies::sim(++seed, 3); });
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(simulated_schedules);

void build_repeatedly(benchmark::State& state, const test::Workspace& workspace) {
  while (state.KeepRunning()) {
    const sched::Outcome outcome = workspace.build().outcome;
    if (outcome.status != "ok") state.SkipWithError(outcome.diagnostics.c_str());
  }
}

void many_modules(benchmark::State& state) {
  test::Workspace workspace;
  for (const driver::generate::File& file :
       driver::generate::package_of({.modules = static_cast<std::uint64_t>(state.range())})) {
    const std::string path = workspace.write(file.name, file.text);
    if (file.name == driver::generate::entry_name) workspace.options.entry = path;
  }
  build_repeatedly(state, workspace);
}
BENCHMARK(many_modules)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond);

void many_bindings(benchmark::State& state) {
  std::string source = "inl main () =\n    inl x0 = dyn 1i32\n";
  for (std::int64_t n = 0; n < state.range(); ++n) source += fmt::format("    inl x{} = x{} * x{}\n", n + 1, n, n / 2);
  test::Workspace workspace;
  workspace.write_main(source + fmt::format("    x{}\n", state.range()));
  build_repeatedly(state, workspace);
}
BENCHMARK(many_bindings)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace hopacsota::core

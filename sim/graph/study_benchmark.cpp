#include <benchmark/benchmark.h>

#include <random>

#include "sim/graph/graph_files.h"
#include "sim/graph/study.h"

namespace hopacsota::sim {
namespace {

/// A ternary tree of a thousand origins. A quarter of its edges are awaits, and each body also forks any other body.
TaskGraph tree(std::uint32_t size) {
  constexpr std::uint32_t origins = 1000;
  std::mt19937 draw;
  TaskGraph graph;
  graph.origins.resize(origins, {"method", "f", ""});
  graph.shape.stages.push_back({"evaluate", {0}});
  for (BodyIndex body = 0; body < size; ++body) {
    const Cost part = 1 + draw() % 100;
    graph.shape.add_body(draw() % origins, part * 5);
    for (std::uint32_t child = 1; child <= 3 && body * 3 + child < size; ++child) {
      graph.shape.add_reference({part * child, body * 3 + child, draw() % 4 == 0 ? Need::await : Need::fork});
    }
    graph.shape.add_reference({part * 4, static_cast<BodyIndex>(draw() % size), Need::fork});
  }
  return graph;
}

void whole_study(benchmark::State& state) {
  const TaskGraph graph = tree(state.range());
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(study(graph));
}
BENCHMARK(whole_study)
    ->Arg(100'000)
    ->Arg(1'000'000)
    ->Arg(10'000'000)
    ->Unit(benchmark::kSecond)
    ->MeasureProcessCPUTime()
    ->UseRealTime();

void reading_json(benchmark::State& state) {
  const std::string text = json_text(tree(state.range()));
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(read_json_graph(text));
}
BENCHMARK(reading_json)->Arg(100'000)->Arg(1'000'000)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace hopacsota::sim

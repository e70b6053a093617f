#include "driver/study/weights.h"

#include "core/base/probe.h"
#include "driver/workloads.h"

namespace hopacsota::driver {
namespace {

constexpr std::string_view evaluation_phase = "evaluation";
/// Its steps are the evaluator's too: those of opening the types that it names.
constexpr std::string_view generation_kind = "generation";

/// Instructions, as `scripts/fit-weights` fits them to callgrind. docs/studying.md says what each row counts.
sim::Weights spiral_weights() {
  // clang-format off
  return {.rows = {
      // Kind          Phase              Step     Body       Reference
      {"start-up",     "start-up",        0,       3'000'000, 0},
      {"loading",      "loading",         3'000,   30'000,    0},
      {"parse",        "parsing",         300,     10'000,    0},
      {"check",        "checking",        300,     10'000,    1'000},
      {"analysis",     "lowering",        600,     10'000,    0},
      {"main",         "evaluation",      170,     5'000,     1'000},
      {"method",       "evaluation",      170,     5'000,     1'000},
      {"closure",      "evaluation",      170,     5'000,     1'000},
      {"type",         "evaluation",      170,     5'000,     1'000},
      {"cases",        "evaluation",      170,     5'000,     1'000},
      {"validation",   "evaluation",      170,     5'000,     1'000},
      {"generation",   "code generation", 170,     5'000,     1'000},
      {"fsharp",       "code generation", 50'000,  0,         0},
      {"c",            "code generation", 50'000,  0,         0},
      {"searching",    "code generation", 10'000,  0,         0},
      {"merge",        "merge",           0,       200,       60},
      {"clearing",     "clearing away",   3'000,   200,       0},
      {"writing",      "writing",         1'000,   100'000,   0},
      {"other",        "",                170,     5'000,     1'000},
  }, .units_per_step = 170};
  // clang-format on
}

sim::SerialWork serial_work_of(const core::Probe& probe, const sched::Execution& execution, core::Backend backend) {
  constexpr std::uint64_t kibibyte = 1024;
  std::uint64_t bodies = 0;
  for (const auto& [kind, count] : execution.statistics.bodies) bodies += count;
  const std::uint64_t written = execution.outcome.output.size() / kibibyte;
  return {.before = {{"start-up", 0, 1}, {"loading", probe.source_bytes / kibibyte, probe.files}},
          .after = {{std::string(row_of(backend).spelling), written},
                    {"searching", probe.searched_bytes / kibibyte},
                    {"clearing", probe.source_bytes / kibibyte, bodies},
                    {"writing", written, 1}}};
}

}  // namespace

sim::Capture capture_program(core::BuildOptions options, sim::CaptureOptions how) {
  core::Probe probe;
  options.probe = &probe;
  how.weights = spiral_weights();
  how.serial_work = [&](const sched::Execution& execution) {
    return serial_work_of(probe, execution, options.backend);
  };
  for (const sim::Weight& row : how.weights->rows) {
    if (row.phase != evaluation_phase && row.kind != generation_kind) how.stepless_kinds.push_back(row.kind);
  }
  return sim::capture(workload_for(options), how);
}

}  // namespace hopacsota::driver

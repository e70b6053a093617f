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
      {"start-up",     "start-up",        0,       3'820'000, 0},
      {"load",         "loading",         100,     1'000,     0},
      {"parse",        "parsing",         100,     1'000,     400},
      {"parse-part",   "parsing",         100,     1'000,     400},
      {"declare",      "checking",        100,     1'000,     400},
      {"package",      "checking",        100,     1'000,     400},
      {"check",        "checking",        100,     1'000,     400},
      {"analysis",     "lowering",        100,     1'000,     400},
      {"lower",        "lowering",        100,     1'000,     400},
      {"main",         "evaluation",      169,     560,       2'610},
      {"method",       "evaluation",      169,     560,       2'610},
      {"closure",      "evaluation",      169,     560,       2'610},
      {"type",         "evaluation",      169,     560,       2'610},
      {"cases",        "evaluation",      169,     560,       2'610},
      {"validation",   "evaluation",      169,     560,       2'610},
      {"generation",   "code generation", 169,     6'520,     214},
      {"drafts",       "code generation", 240,     3'410,     0},
      {"numbering",    "code generation", 145,     800,       20},
      {"naming",       "code generation", 50,      0,         0},
      {"joining",      "code generation", 270,     0,         0},
      {"searching",    "code generation", 1'300,   0,         0},
      {"pruning",      "code generation", 10'600,  0,         0},
      {"merge",        "merge",           0,       476,       97},
      {"clearing",     "clearing away",   869,     218,       0},
      {"writing",      "writing",         0,       26'600,    0},
      {"other",        "",                169,     560,       2'610},
  }, .units_per_step = 169};
  // clang-format on
}

sim::SerialWork serial_work_of(const core::Probe& probe, const sched::Execution& execution) {
  constexpr std::uint64_t kibibyte = 1024;
  std::uint64_t bodies = 0;
  for (const auto& [kind, count] : execution.statistics.bodies) bodies += count;
  const std::uint64_t written = execution.outcome.output.size() / kibibyte;
  const core::Probe::Generation& root = probe.generation;
  return {.before = {{"start-up", 0, 1}},
          .after = {{"drafts", root.drafting_steps},
                    {"numbering", root.holes, root.functions, root.searched_statements},
                    {"naming", root.bytes},
                    {"joining", written},
                    {"searching", probe.searched_bytes / kibibyte},
                    {"pruning", probe.pruned_bytes / kibibyte},
                    {"clearing", probe.source_bytes / kibibyte, bodies},
                    {"writing", 0, 1}}};
}

}  // namespace

sim::Capture capture_program(core::BuildOptions options, sim::CaptureOptions how) {
  core::Probe probe;
  options.probe = &probe;
  how.weights = spiral_weights();
  how.serial_work = [&](const sched::Execution& execution) { return serial_work_of(probe, execution); };
  for (const sim::Weight& row : how.weights->rows) {
    if (row.phase != evaluation_phase && row.kind != generation_kind) how.stepless_kinds.push_back(row.kind);
  }
  return sim::capture(workload_for(options), how);
}

}  // namespace hopacsota::driver

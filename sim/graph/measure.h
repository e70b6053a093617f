#pragma once

#include <vector>

#include "sched/engine.h"
#include "sim/graph/study.h"

namespace hopacsota::sim {

/// Times the workload under `tbb` at each of the study's worker counts up to `cores`, against one worker.
/// The counts take turns for `repeat` rounds, and a speedup is the median of the rounds' ratios: on a shared machine
/// one thread is lucky far more often than two at once, so the fastest times would understate it. There is a
/// measurement for each stage that is a phase of the workload, and one for the whole build if the study's costs are
/// times.
std::vector<Measurement> measure(const sched::Workload& workload, const Study& study, std::size_t cores,
                                 std::size_t repeat);

/// Fills `Study::measurements` as `measure` does, and from the same rounds those of the study's whole build.
void add_measurements(const sched::Workload& workload, Study& study, std::size_t cores, std::size_t repeat);

}  // namespace hopacsota::sim

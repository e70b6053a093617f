#pragma once

// What the study may advise for a Spiral program. It stands here because `sim/` knows no Spiral, and `core/` no study.

#include "core/base/options.h"
#include "sim/graph/capture.h"
#include "sim/graph/study.h"

namespace hopacsota::driver {

/// The model, with the techniques that apply to Spiral's kinds of body.
sim::StudyOptions model_for_spiral(sim::StudyOptions model);

/// The graphs of the same program under other build settings, where they differ from the one captured.
std::vector<sim::Alternative> alternatives_to(core::BuildOptions options, const sim::Capture& captured,
                                              const sim::CaptureOptions& how);

}  // namespace hopacsota::driver

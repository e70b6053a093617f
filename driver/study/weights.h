#pragma once

#include "core/base/options.h"
#include "sim/graph/capture.h"

namespace hopacsota::driver {

/// Captures the build of a Spiral program, with evaluation's steps as its graph, and every phase as its whole build.
sim::Capture capture_program(core::BuildOptions options, sim::CaptureOptions how);

}  // namespace hopacsota::driver

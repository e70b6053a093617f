#pragma once

#include <vector>
#include "driver/programs.h"
#include "driver/study/generate.h"
#include "tool/study.h"

namespace hopacsota::driver {

using tool::Studies;

struct StudyRequest : tool::StudyPlan {
  /// What the front end spends is no evaluator's step.
  StudyRequest() { capture.stepless_phases = {"analyze"}; }

  /// The programs that build are studied as one build, in which they share their bodies.
  bool is_together = false;

  /// A package is generated for each size and shape.
  std::vector<std::size_t> sizes;
  std::vector<generate::Shape> shapes = {generate::Shape::independent};
  generate::Recipe recipe;
};

/// An entry may be a graph's file. Throws `UsageError`.
Studies run_studies(const std::vector<Program>& programs, const StudyRequest& request, const Settings& settings);

}  // namespace hopacsota::driver

#pragma once

#include <functional>
#include <string>
#include <vector>
#include "driver/programs.h"
#include "driver/study/generate.h"
#include "sim/graph/capture.h"
#include "sim/graph/study.h"

namespace hopacsota::driver {

struct StudyRequest {
  sim::StudyOptions model;
  /// What the front end spends is no evaluator's step.
  sim::CaptureOptions capture = {.repeat = 5, .stepless_phases = {"analyze"}};
  /// Fills `Origin::inlined`, which takes one more build.
  bool names_inlined = true;
  /// Also runs on real threads.
  bool measures = false;
  /// The programs that build are studied as one build, in which they share their bodies.
  bool is_together = false;

  /// A package is generated for each size and shape.
  std::vector<std::size_t> sizes;
  std::vector<generate::Shape> shapes = {generate::Shape::independent};
  generate::Recipe recipe;

  /// A program that does not build is a failure even if its row expects that.
  bool needs_graph = false;
  std::function<void(const sim::TaskGraph&)> on_graph = nullptr;
};

struct Studies {
  std::vector<sim::Study> studies;
  /// Of the programs that failed to build.
  std::string diagnostics;
  bool has_failure = false;
};

/// An entry may be a graph's file. Throws `UsageError`.
Studies run_studies(const std::vector<Program>& programs, const StudyRequest& request, const Settings& settings);

}  // namespace hopacsota::driver

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/files.h"
#include "reports/study.h"
#include "sim/graph/capture.h"
#include "tool/command.h"

namespace hopacsota::tool {

/// What the flags ask of each program's study.
struct StudyPlan {
  sim::StudyOptions model;
  sim::CaptureOptions capture = {.repeat = 5};
  /// Fills `Origin::inlined`, which takes one more build.
  bool names_inlined = true;
  /// Also runs on real threads.
  bool measures = false;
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

/// All of the command `study` that does not depend on what the programs are.
class Study {
 public:
  struct Circumstances {
    std::size_t programs = 1;
    /// They are reported as a list even if there is one.
    bool is_list = false;
    std::string commit;
    std::string version_line;
  };

  /// It fills the plan, which must outlive it.
  explicit Study(StudyPlan& plan) : plan_(plan) {}

  void declare(Flags& flags);
  std::vector<os::NamedPath> outputs() const;
  /// `study_all` follows the plan.
  ExitCode run(const Circumstances& circumstances, const std::function<Studies()>& study_all);

 private:
  void declare_model(Flags flags);
  void declare_gate(Flags flags);
  void declare_reports(Flags flags);
  void require_sense(std::size_t programs) const;
  void with_baseline(const std::function<void()>& use) const;

  StudyPlan& plan_;
  reports::StudyLayout layout_;
  sim::StudyLimits limits_;
  std::string baseline_;
  std::string json_;
  std::string csv_;
  std::string markdown_;
  std::string html_;
  std::string trace_;
  std::string saved_graph_;
};

}  // namespace hopacsota::tool

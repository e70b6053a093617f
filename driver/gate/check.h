#pragma once

#include <functional>
#include <string>
#include <vector>
#include "driver/gate/acceptance.h"
#include "driver/gate/gate_programs.h"
#include "driver/gate/outcomes.h"
#include "driver/gate/sweep_plan.h"

namespace hopacsota::driver {

struct CheckRequest {
  SweepPlan plan;
  Exploration exploration;
  Demands demands;
  bool tabulates_policies = false;
  /// Where to keep both sides of each difference; or empty.
  std::string outcomes_folder;
};

/// The gate on Spiral programs. It refers to the request and to the settings, which are those of the command line.
class Check {
 public:
  Check(std::vector<Program> chosen, const CheckRequest& request, const Settings& settings);
  Check(const Check&) = delete;
  Check& operator=(const Check&) = delete;

  const std::vector<sim::Program>& programs() const { return programs_; }
  sim::GateResult run(std::function<bool()> is_interrupted, const std::function<void(const sim::Progress&)>& watch);
  /// After the run, under `Demands::accepts`: gives it the outcomes on which all policies agreed, and returns its text.
  std::string pass_to(Acceptance& acceptance) const { return acceptance.accept(chosen_, outcomes_); }

 private:
  void save_outcomes(const sim::GateResult& result, OutcomeFolder& folder) const;

  std::vector<Program> chosen_;
  const CheckRequest& request_;
  std::vector<sim::Program> programs_;
  std::vector<std::optional<sched::Outcome>> outcomes_;
};

/// The result of a whole sweep, from the JSON reports of its shards. Throws `UsageError`.
sim::GateResult merge_reports(const std::vector<std::string>& paths);

}  // namespace hopacsota::driver

#pragma once

#include <functional>
#include <string>
#include <vector>
#include "driver/gate/gate_programs.h"
#include "driver/gate/sweep_plan.h"

namespace hopacsota::driver {

struct CheckRequest {
  SweepPlan plan;
  Exploration exploration;
  Demands demands;
};

/// The gate on Spiral programs. It refers to the request and to the settings, which are those of the command line.
class Check {
 public:
  Check(std::vector<Program> chosen, const CheckRequest& request, const Settings& settings);
  Check(const Check&) = delete;
  Check& operator=(const Check&) = delete;

  const std::vector<sim::Program>& programs() const { return programs_; }
  sim::GateResult run(std::function<bool()> is_interrupted,
                      const std::function<void(const sim::Progress&)>& watch) const;

 private:
  std::vector<Program> chosen_;
  const CheckRequest& request_;
  std::vector<sim::Program> programs_;
};

/// The result of a whole sweep, from the JSON reports of its shards. Throws `UsageError`.
sim::GateResult merge_reports(const std::vector<std::string>& paths);

}  // namespace hopacsota::driver

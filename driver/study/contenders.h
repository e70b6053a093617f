#pragma once

// The ways in which `bench` can build a program.

#include <string>
#include <string_view>

#include "core/base/options.h"
#include "os/scratch_folder.h"
#include "sched/policy.h"
#include "sim/bench/comparison.h"

namespace hopacsota::driver {

inline constexpr std::string_view command_placeholders = "{entry}, {output}, {backend}, {dialect}, {validation}";

/// Its contenders refer to it and to the options. They throw `os::Error` if they cannot be started.
class Contenders {
 public:
  /// Without a phase, whole builds are timed.
  Contenders(double timeout_seconds, std::string phase) : timeout_seconds_(timeout_seconds), phase_(std::move(phase)) {}

  /// In this process. A build cannot be stopped there, so a timeout is only seen when it has ended.
  sim::Contender warm(const core::BuildOptions& options, const sched::Policy& policy) const;
  /// `binary build`, in a new process.
  sim::Contender cold(const core::BuildOptions& options, const std::string& binary, const std::string& policy) const;
  /// A shell command with placeholders. If it has no `{output}`, what it prints is the residual.
  sim::Contender command(const core::BuildOptions& options, std::string_view pattern) const;

 private:
  sim::Attempt run(const std::vector<std::string>& arguments, bool prints_residual) const;
  std::string file(std::string_view name) const { return scratch_.path() / name; }

  double timeout_seconds_;
  std::string phase_;
  os::ScratchFolder scratch_;
};

}  // namespace hopacsota::driver

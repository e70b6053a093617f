#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "sim/explore/gate.h"

namespace hopacsota::sim {

/// What one run adds to its program's verdict.
struct Finding {
  Tally tally;
  std::optional<std::uint64_t> schedule;
  std::optional<Failure> failure;

  void add_to(Verdict& verdict) &&;
};

/// The runs of one program. Once it is made, any number of threads may use it.
class Examination {
 public:
  /// Prepares the program and builds it under `inline`.
  Examination(const Program& program, const Fault* fault);

  const sched::Outcome& oracle() const { return oracle_; }
  /// Whether there is an outcome to compare with.
  bool has_oracle() const;

  Finding judge_oracle() const;
  Finding run(const Series& series, std::uint64_t index) const;
  /// Its verdict has no name. The search ends early once `must_stop` says so.
  Verdict exhaust(const Exhaustive& bounds, const std::function<bool()>& must_stop) const;

 private:
  Finding run(const sched::Policy& policy, bool is_twice) const;
  void complete(Failure& failure, std::string policy, std::uint64_t attempt) const;

  const Program& program_;
  const Fault* fault_;
  sched::Workload workload_;
  sched::Outcome oracle_;
  double oracle_seconds_ = 0;
};

}  // namespace hopacsota::sim

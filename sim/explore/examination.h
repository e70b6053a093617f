#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>

#include "sim/explore/gate.h"
#include "sim/explore/search.h"

namespace hopacsota::sim {

/// What one run adds to its program's verdict.
struct Finding {
  Tally tally;
  std::optional<std::uint64_t> schedule = std::nullopt;
  std::optional<Failure> failure = std::nullopt;
  std::optional<PolicyRow> row = std::nullopt;

  void add_to(Verdict& verdict) &&;
};

/// The runs of one program. Once it is made, any number of threads may use it.
class Examination {
 public:
  /// Prepares the program and builds it under `inline`.
  Examination(const Program& program, const Sweep& sweep);

  /// Gives the verdict what the build under `inline` has shown.
  void identify(Verdict& verdict) const;
  /// Whether there is an outcome to compare with.
  bool has_oracle() const;

  Finding judge_oracle() const;
  Finding run(const Series& series, std::uint64_t index) const;
  /// Builds the search's present schedule, and moves both the search and its account on.
  Finding run(Search& search, Exhaustion& exhaustion) const;

 private:
  /// `twin` gives the same schedule, for a second run; there is none without it.
  Finding run(const sched::Policy& policy, const std::string& name, const std::function<sched::Policy()>& twin) const;
  PolicyRow row_of(const std::string& policy, const sched::Execution& execution, QueueFigures queue) const;
  void complete(Failure& failure, std::string policy, std::uint64_t attempt) const;

  const Program& program_;
  bool tabulates_policies_;
  Subject prepared_;
  /// The same, under a vigil.
  Subject subject_;
  std::shared_ptr<const sched::Outcome> oracle_;
  std::string output_hash_;
  double oracle_seconds_ = 0;
  std::string inputs_;
  /// Looked for at the first difference.
  mutable std::once_flag oracle_doubted_;
  mutable std::string oracle_difference_;
};

/// How further canonical runs differ from the oracle, if any of a few does. Then no schedule is to blame.
std::string oracle_difference(const Subject& subject, const sched::Outcome& oracle);

}  // namespace hopacsota::sim

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "sim/explore/sweep.h"

namespace hopacsota::cli {

/// The flags of `check` that say which runs to make.
class SweepFlags {
 public:
  void declare(Flags& flags);

  /// Throws `UsageError`.
  sim::Sweep sweep(const sim::Fault* fault) const;
  /// The same for every shard of one sweep, however its flags were written.
  std::string description() const;

 private:
  sim::Seeds seeds() const;

  std::vector<sched::Policy> policies_;
  std::optional<std::uint64_t> seed_count_;
  std::optional<std::uint64_t> first_seed_;
  std::uint64_t repeat_ = 1;
  bool is_exhaustive_ = false;
  sim::Exhaustive bounds_;
  std::optional<double> seconds_;
  sim::Shard shard_;
  std::uint64_t jobs_ = 0;
};

/// A time in seconds, or a number with `s`, `m` or `h` after it. Throws `UsageError`.
double parse_seconds(std::string_view text);

}  // namespace hopacsota::cli

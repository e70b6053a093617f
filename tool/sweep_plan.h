#pragma once

#include <optional>
#include <string>
#include <vector>
#include "sim/explore/verdict.h"

namespace hopacsota::tool {

/// More than any machine can run, and small enough that adding a count of shards cannot overflow.
inline constexpr std::uint64_t most_runs = std::uint64_t{1} << 62U;
inline constexpr std::uint64_t most_shards = UINT32_MAX;

/// Which runs `check` is asked to make, as its flags say.
struct SweepPlan {
  /// Throws `UsageError` for a field that its flag would refuse.
  void require_sense() const;
  sim::Sweep sweep(bool has_fault) const;
  /// The same for every shard of one sweep, however its flags were written.
  std::string description() const;
  sim::Seeds seeds() const;

  std::vector<sched::Policy> policies = {};
  std::optional<std::uint64_t> seed_count = std::nullopt;
  std::optional<std::uint64_t> first_seed = std::nullopt;
  std::uint64_t repeat = 1;
  bool is_exhaustive = false;
  sim::Exhaustive bounds = {};
  std::optional<double> seconds = std::nullopt;
  sim::Shard shard = {};
  std::uint64_t jobs = 0;
  std::optional<double> timeout = std::nullopt;
};

/// That of a build that ends the process.
inline sim::Failure failure_under(const std::string& spelling) {
  return {sim::Failure::Cause::differs, spelling, 1, {}};
}
/// The policies that fail in the same way, and that pass once the failure is mended, which `inline` alone never does.
std::string policies_to_repeat(const sim::Failure& failure);
/// How often to try them: more than once if there is no seed.
std::uint64_t tries_to_repeat(const sim::Failure& failure);

}  // namespace hopacsota::tool

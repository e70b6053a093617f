#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "policies/depart.h"

namespace hopacsota::sim {

/// Every schedule of a workload in turn, cheapest first. There are as many simulated workers as there are bodies.
///
/// It is a depth-first walk of the tree of decisions, made once for each cost. Nothing is kept of a schedule but the
/// option that it took at each decision: the next one is a whole new build.
class Search {
 public:
  enum class Cost : std::uint8_t {
    /// Switches away from a body that could have gone on.
    preemptions,
    /// Choices other than the one that `policies::depart` makes by itself.
    departures,
  };

  Search(Cost measure, std::uint64_t bound, std::uint64_t seed = 0);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// To be built with once before each `advance`.
  const sched::Policy& policy() const { return policy_; }
  /// Of the schedule just built. One that costs less than `cost()` has been seen before.
  bool is_new() const { return spent_ == cost_; }
  std::vector<policies::Departure> departures() const;

  /// Moves on, unless every schedule within the bound has been built.
  bool advance();
  /// All cheaper schedules have been built.
  std::uint64_t cost() const { return cost_; }

 private:
  struct Branch {
    std::string phase;
    std::uint64_t number;
    std::size_t size;
    std::size_t usual;
    /// The option that costs nothing, or `size` if none costs anything.
    std::size_t free;
    /// Options are tried in rotation, from the free or the usual one.
    std::size_t tried = 0;

    std::size_t choice() const { return ((free < size ? free : usual) + tried) % size; }
    bool has_price() const { return free < size; }
  };

  std::size_t decide(const policies::Decision& decision);

  Cost measure_;
  std::uint64_t bound_;
  sched::Policy policy_;
  std::vector<Branch> path_;
  std::size_t depth_ = 0;
  std::uint64_t cost_ = 0;
  std::uint64_t spent_ = 0;
  /// Whether this walk has passed over an option for its cost.
  bool has_dearer_ = false;
};

}  // namespace hopacsota::sim

#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <vector>

#include "policies/parse.h"
#include "policies/policies.h"
#include "sched/execute.h"
#include "sched/testing/test_graph.h"

namespace hopacsota::sched {

inline void PrintTo(const Outcome& outcome, std::ostream* stream) {
  *stream << outcome.status << '\n' << outcome.output << outcome.prints << '\n' << outcome.diagnostics;
}

namespace test {

/// Some of each sort, but for `inline`.
inline std::vector<Policy> many_policies(std::uint64_t seeds = 20) {
  std::vector<Policy> all = policies::parse_list("dfs,bfs,depart:0,tbb:1,tbb:2,tbb:4,tbb:8");
  all.emplace_back(policies::tbb(3)).forks_in_place = true;
  all.emplace_back(policies::tbb(8)).cores = 8;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    all.push_back(policies::random(seed));
    all.push_back(policies::sim(seed, 1 + seed % 4));
    all.push_back(policies::pct(seed, 2 + seed % 3));
  }
  return all;
}

/// Expects every policy to give the outcome and the counts of `inline`, and returns that outcome.
inline Outcome same_everywhere(const Workload& workload, std::uint64_t seeds = 20) {
  const Execution oracle = execute(workload, {});
  for (const Policy& policy : many_policies(seeds)) {
    const Execution execution = execute(workload, policy);
    EXPECT_EQ(execution.outcome, oracle.outcome) << policy.spelling;
    EXPECT_EQ(execution.statistics.bodies, oracle.statistics.bodies) << policy.spelling;
    EXPECT_EQ(execution.statistics.steps, oracle.statistics.steps) << policy.spelling;
  }
  return oracle.outcome;
}

inline Outcome same_everywhere(Graph graph, std::uint64_t seeds = 20) {
  return same_everywhere(workload_of(std::move(graph)), seeds);
}

}  // namespace test
}  // namespace hopacsota::sched

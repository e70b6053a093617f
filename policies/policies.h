#pragma once

// The policies by name. A default `sched::Policy` is `inline`. A seed also salts the build's hashes.

#include "sched/policy.h"

namespace hopacsota::policies {

inline constexpr std::size_t most_workers = 1024;

/// One thread, which takes the newest ready body.
sched::Policy dfs();
/// One thread, which takes the oldest ready body.
sched::Policy bfs();
/// One thread, which takes any ready body.
sched::Policy random(std::uint64_t seed);
/// Real threads; 0 means one for each core.
sched::Policy tbb(std::size_t threads = 0);
/// Simulated workers, switched uniformly.
sched::Policy sim(std::uint64_t seed, std::size_t workers);
/// Simulated workers, switched by random priorities.
sched::Policy pct(std::uint64_t seed, std::size_t workers);

/// Whether the machine has ever refused `tbb` a thread. A build then goes on with those that there are.
bool were_threads_short();

/// The cores that this process may use, by its affinity and its container's quota.
std::size_t core_count();

}  // namespace hopacsota::policies

#pragma once

// The policies by name. A default `sched::Policy` is `inline`. A seed also salts the build's hashes.

#include <cstddef>
#include <cstdint>
#include <memory>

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

/// While the result lives, builds that run side by side each get all the threads that they ask for.
std::shared_ptr<void> lift_thread_limit();

/// The cores that this process may use.
std::size_t core_count();

}  // namespace hopacsota::policies

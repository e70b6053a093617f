#pragma once

#include <cstddef>

#include "threads/thread.h"

namespace hopacsota::threads {

/// Notes the operation that the thread is about to make, and marks the sites with which it conflicts.
void count_in_census(const Thread& thread, std::size_t bytes, std::uint64_t step);

}  // namespace hopacsota::threads

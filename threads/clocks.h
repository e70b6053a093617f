#pragma once

#include <cstdint>
#include <ctime>

namespace hopacsota::threads {

/// The virtual time at which a clock reads so.
std::uint64_t deadline_at(clockid_t clock, const timespec& reading);
std::uint64_t deadline_after(const timespec& interval);

}  // namespace hopacsota::threads

#pragma once

namespace hopacsota::threads {

/// From now on, the system calls by which threads wait and end come to the scheduler.
void set_traps();

}  // namespace hopacsota::threads

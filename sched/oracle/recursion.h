#pragma once

#include <memory>

#include "sched/engine.h"

namespace hopacsota::sched {

/// The engine of `inline`.
std::unique_ptr<Engine> make_recursive_engine(Monitor& monitor, std::uint64_t salt);

}  // namespace hopacsota::sched

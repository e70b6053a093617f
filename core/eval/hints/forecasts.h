#pragma once

#include <string>

#include "core/eval/program.h"
#include "sched/engine.h"

namespace hopacsota::core::eval {

/// What the program's hints, if it has any, say of a method.
sched::Forecast forecast_method(const Program& program, sched::Body& caller, Words key);

/// The hints that an evaluation leaves for the next; or nothing, if those that it had were whole and right.
std::string hints_after(const Program& program, const sched::Engine& engine);

}  // namespace hopacsota::core::eval

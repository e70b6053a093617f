#pragma once

#include <string>

#include "core/eval/program.h"

namespace hopacsota::core::codegen {

/// Each walks the residual from `main`, in a body of the engine, and fails by throwing an `eval::BodyError`.
using Generator = std::string (*)(const eval::Program& program, sched::Body& body, const eval::Specialization& main);

/// The globals that evaluation emitted go before this text.
std::string generate_fsharp(const eval::Program& program, sched::Body& body, const eval::Specialization& main);
std::string generate_c(const eval::Program& program, sched::Body& body, const eval::Specialization& main);
/// The residual itself, in no backend's language.
std::string generate_listing(const eval::Program& program, sched::Body& body, const eval::Specialization& main);

}  // namespace hopacsota::core::codegen

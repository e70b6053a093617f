#pragma once

#include <string>

#include "sim/threads/sweep.h"

namespace hopacsota::reports {

/// Each failure, the explanation, what was covered, and the verdict.
std::string threads_text(const sim::ThreadsResult& result);
std::string threads_json(const sim::ThreadsResult& result);
/// One test case.
std::string threads_junit(const sim::ThreadsResult& result);
/// The result's story, for Perfetto. A microsecond there is a step.
std::string threads_trace(const sim::ThreadsResult& result);

}  // namespace hopacsota::reports

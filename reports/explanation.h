#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/explore/explain.h"

namespace hopacsota::reports {

/// The verdict, the difference and its culprit, and at most `most_turns` turns of the schedule, in 100 columns.
std::string explanation_text(const sim::Explanation& explanation, std::size_t most_turns = 100);

/// A shell command, indented, and continued on further lines before a flag that would not fit.
std::string wrapped_command(std::string_view command);

std::string explanation_json(const sim::Explanation& explanation, std::string_view commit);

/// Trace events for Perfetto, with a track for each worker. A simulated step lasts a microsecond.
std::string timeline_trace(const sim::Timeline& timeline, std::string_view policy);

/// What a body does in a turn, as a sentence without a subject.
std::string describe_turn(const sim::Timeline& timeline, const sim::Timeline::Turn& turn);

}  // namespace hopacsota::reports

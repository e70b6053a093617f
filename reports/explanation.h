#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sim/explore/explain.h"

namespace hopacsota::reports {

/// The schedule's turns, at most `most_turns` of them, and then the difference and its culprit.
std::string explanation_text(const sim::Explanation& explanation, std::size_t most_turns = 100);

std::string explanation_json(const sim::Explanation& explanation, std::string_view commit);

/// Trace events for Perfetto, with a track for each worker. A simulated step lasts a microsecond.
std::string timeline_trace(const sim::Timeline& timeline, std::string_view policy);

/// What a body does in a turn, as a sentence without a subject.
std::string describe_turn(const sim::Timeline& timeline, const sim::Timeline::Turn& turn);

}  // namespace hopacsota::reports

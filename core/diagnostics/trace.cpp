#include "core/diagnostics/trace.h"

#include <tsl/robin_set.h>

namespace hopacsota::core {
namespace {

constexpr std::size_t longest_period = 32;
constexpr std::size_t innermost_kept = 16;
constexpr std::size_t outermost_kept = 8;

/// The longest gap at `start` that repeats the frames just before it at least twice, if there is one.
TraceLine repeats_at(std::span<const Span> frames, std::size_t start) {
  TraceLine best;
  for (std::size_t period = 1; period <= std::min(start, longest_period); ++period) {
    std::size_t end = start;
    while (end < frames.size() && frames[end] == frames[end - period]) ++end;
    const std::size_t hidden = (end - start) / period * period;
    if (hidden >= 2 * period && hidden > best.hidden) best = {{}, hidden, period};
  }
  return best;
}

std::vector<TraceLine> fold_repeats(std::span<const Span> frames) {
  std::vector<TraceLine> lines;
  for (std::size_t at = 0; at < frames.size();) {
    const TraceLine gap = repeats_at(frames, at);
    lines.push_back(gap.hidden != 0 ? gap : TraceLine{frames[at]});
    at += std::max<std::size_t>(gap.hidden, 1);
  }
  return lines;
}

}  // namespace

std::vector<TraceLine> fold_trace(std::span<const Span> trace) {
  std::vector<TraceLine> lines = fold_repeats(std::vector(trace.rbegin(), trace.rend()));
  if (lines.size() <= innermost_kept + outermost_kept + 2) return lines;
  std::vector<TraceLine> kept;
  tsl::robin_set<std::uint32_t> files;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const TraceLine& line = lines[index];
    const bool starts_file = line.hidden == 0 && files.insert(static_cast<std::uint32_t>(line.frame.file)).second;
    if (index < innermost_kept || (line.hidden == 0 && (starts_file || index + outermost_kept >= lines.size()))) {
      kept.push_back(line);
      continue;
    }
    if (kept.back().hidden == 0 || kept.back().period != 0) kept.emplace_back();
    kept.back().hidden += std::max<std::size_t>(line.hidden, 1);
  }
  return kept;
}

}  // namespace hopacsota::core

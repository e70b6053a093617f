#pragma once

// A study's pictures, as SVG.

#include <string_view>

#include "reports/format/document.h"
#include "sim/graph/study.h"

namespace hopacsota::reports {

/// The predicted speedups between their bounds, and the measured ones.
Figure speedup_chart(const sim::Study& study);
/// A lane for each worker, with zoom and a filter. Its size is bounded, whatever the graph's.
Figure timeline_chart(const sim::Study& study);
/// What draws a page's timelines.
std::string_view timeline_script();
Figure frontier_chart(const sim::Study& study);
/// W/S by size, with a line for each series of the studies. One at least must have a size.
Figure scaling_chart(std::span<const sim::Study> studies);

/// What a page needs in order to show them.
inline constexpr std::string_view chart_style = R"(
svg { width: 100%; min-width: 640px; font-size: 13px; }
svg text { fill: var(--faint); }
svg .middle { text-anchor: middle; }
svg .end { text-anchor: end; }
svg .grid { stroke: var(--rule); }
svg .bounds { fill: #3b7dd8; opacity: .18; }
svg .curve { fill: none; stroke: #3b7dd8; stroke-width: 2; }
svg .predicted, svg .width { fill: #3b7dd8; }
svg .measured { fill: #1d9a6c; }
svg .slice { fill: #7ea6dd; }
svg .other { fill: #a9c3e8; }
svg .critical { fill: #f08a5d; }
svg .dim { fill: var(--rule); }
svg .label { fill: #10151d; font: 11.5px monospace; pointer-events: none; }
svg .line { fill: none; stroke: currentColor; stroke-width: 2; }
svg .point { fill: currentColor; }
svg .series0 { color: #3b7dd8; }
svg .series1 { color: #d9531e; }
svg .series2 { color: #1d9a6c; }
svg .series3 { color: #9a5fd0; }
.timeline svg { user-select: none; }
.controls { display: flex; flex-wrap: wrap; gap: .4em 1.5em; align-items: center; color: var(--faint); }
.controls input { vertical-align: middle; }
svg rect:hover, svg circle:hover { stroke: var(--text); }
)";

}  // namespace hopacsota::reports

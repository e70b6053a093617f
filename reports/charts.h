#pragma once

// A study's pictures, as SVG.

#include <string_view>

#include "reports/format/document.h"
#include "sim/graph/study.h"

namespace hopacsota::reports {

/// The predicted speedups between their bounds, and the measured ones.
Figure speedup_chart(const sim::Study& study);
/// A lane for each worker. Slices narrower than a pixel are drawn together, so the size does not grow with the graph.
Figure timeline_chart(const sim::Study& study);
Figure frontier_chart(const sim::Study& study);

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
svg .critical { fill: #d9531e; }
svg rect:hover, svg circle:hover { stroke: var(--text); }
)";

}  // namespace hopacsota::reports

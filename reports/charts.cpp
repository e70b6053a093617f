#include "reports/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reports/study.h"

namespace hopacsota::reports {
namespace {

constexpr double plot_left = 70;
constexpr double plot_width = 890;
constexpr double plot_top = 34;

/// 1, 2 or 5 times a power of ten, such that a few steps reach the top.
double round_step(double top) {
  constexpr double most_steps = 8;
  for (double power = 1;; power *= 10) {
    for (const double digit : {1, 2, 5}) {
      if (top <= digit * power * most_steps) return digit * power;
    }
  }
}

/// A round cost, short enough to stand at the plot's edge.
std::string tick_text(double cost, std::string_view unit) {
  if (unit == sim::time_unit) return fmt::format("{:g} ms", cost / 1e6);
  return cost < 1e7 ? grouped(static_cast<sim::Cost>(cost)) : fmt::format("{:g}M", cost / 1e6);
}

/// A plot with a legend above it, and labels to its left and below it. Positions are shares of the plot, from its
/// lower left corner.
class Canvas {
 public:
  explicit Canvas(double height) : height_(height) {}

  std::string point(double across, double up) const { return fmt::format("{:.1f},{:.1f} ", x(across), y(up)); }

  void polyline(std::string_view style, std::string_view points) {
    body_ += fmt::format("<polyline class=\"{}\" points=\"{}\"/>\n", style, points);
  }

  void dot(std::string_view style, double across, double up, std::string_view hint) {
    body_ += fmt::format("<circle class=\"{}\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"5\"><title>{}</title></circle>\n", style,
                         x(across), y(up), html_escaped(hint));
  }

  void box(std::string_view style, double from, double to, double bottom, double top, std::string_view hint) {
    constexpr double thinnest = 0.5;
    body_ += fmt::format(
        "<rect class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"><title>{}</title></rect>\n",
        style, x(from), y(top), std::max(thinnest, x(to) - x(from)), y(bottom) - y(top), html_escaped(hint));
  }

  void label_left(double up, std::string_view text) { label("end", plot_left - 8, y(up) + 4, text); }

  void rule_across(double up, std::string_view text) {
    polyline("grid", point(0, up) + point(1, up));
    label_left(up, text);
  }

  void rule_up(double across, std::string_view text) {
    polyline("grid", point(across, 0) + point(across, 1));
    label("middle", x(across), y(0) + 18, text);
  }

  void time_axis(sim::Cost end, std::string_view unit) {
    const auto last = static_cast<double>(std::max<sim::Cost>(end, 1));
    const double step = round_step(last);
    for (int tick = 0; tick * step <= last; ++tick) rule_up(tick * step / last, tick_text(tick * step, unit));
  }

  void legend(std::string_view style, std::string_view text) {
    constexpr double letter_width = 7;
    body_ += fmt::format("<path class=\"{}\" d=\"M{:.0f} 6h12v12h-12z\"/>", style, legend_end_);
    label("start", legend_end_ + 18, 17, text);
    legend_end_ += 44 + letter_width * static_cast<double>(text.size());
  }

  Figure finish(std::string_view description, std::string_view axis) && {
    label("middle", x(0.5), y(0) + 38, axis);
    return {fmt::format("<svg viewBox=\"0 0 1000 {:.0f}\" role=\"img\" aria-label=\"{}\">\n{}</svg>", y(0) + 46,
                        description, body_)};
  }

 private:
  static double x(double across) { return plot_left + across * plot_width; }
  double y(double up) const { return plot_top + (1 - up) * height_; }

  void label(std::string_view anchor, double at_x, double at_y, std::string_view text) {
    body_ +=
        fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", anchor, at_x, at_y, html_escaped(text));
  }

  double height_;
  double legend_end_ = plot_left;
  std::string body_;
};

}  // namespace

Figure speedup_chart(const sim::Study& study) {
  std::vector<sim::Prediction> schedules = study.schedules;
  std::ranges::sort(schedules, {}, &sim::Prediction::workers);
  // The last stage measured is the whole build, if that was timed.
  std::vector<sim::Measurement> measured = study.measurements;
  std::erase_if(measured, [&](const sim::Measurement& row) { return row.stage != study.measurements.back().stage; });

  double highest = schedules.back().most_speedup;
  for (const sim::Measurement& row : measured) highest = std::max(highest, row.measured);
  const double step = round_step(highest);
  const double top = std::ceil(highest / step) * step;
  const double widest = std::log2(std::max<double>(2, schedules.back().workers));
  const auto across = [&](std::size_t workers) { return std::log2(workers) / widest; };

  Canvas canvas(260);
  for (int line = 0; line * step <= top; ++line) canvas.rule_across(line * step / top, fmt::format("{}×", line * step));
  std::string curve;
  std::string bounds;
  double last_label = -1;
  for (const sim::Prediction& schedule : schedules) {
    const double at = across(schedule.workers);
    if (at - last_label > 0.04) canvas.rule_up(last_label = at, grouped(schedule.workers));
    curve += canvas.point(at, schedule.speedup / top);
    bounds.insert(0, canvas.point(at, schedule.least_speedup / top)) += canvas.point(at, schedule.most_speedup / top);
  }
  canvas.polyline("bounds", bounds);
  canvas.polyline("curve", curve);
  for (const sim::Prediction& schedule : schedules) {
    canvas.dot("predicted", across(schedule.workers), schedule.speedup / top,
               fmt::format("simulated on {}: {:.2f}", schedule.workers, schedule.speedup));
  }
  for (const sim::Measurement& row : measured) {
    canvas.dot("measured", across(row.workers), row.measured / top,
               fmt::format("measured on {}: {:.2f}", row.workers, row.measured));
  }
  canvas.legend("predicted", "simulated");
  canvas.legend("bounds", "where every greedy schedule lies");
  if (!measured.empty()) canvas.legend("measured", "measured " + measured.back().stage);
  return std::move(canvas).finish("Speedup by the number of workers", "workers");
}

Figure scaling_chart(std::span<const sim::Study> studies) {
  constexpr std::size_t colours = 4;
  std::map<std::string, std::map<std::size_t, double>> series;
  std::set<std::size_t> sizes;
  double highest = 2;
  for (const sim::Study& study : studies) {
    if (study.size == 0) continue;
    sizes.insert(study.size);
    highest = std::max(highest, series[study.series][study.size] = study.widest().parallelism());
  }
  const double least = std::log(*sizes.begin());
  const auto across = [&](std::size_t size) {
    return sizes.size() == 1 ? 0.5 : (std::log(size) - least) / (std::log(*sizes.rbegin()) - least);
  };
  const double decades = std::ceil(std::log10(highest));
  const auto up = [&](double parallelism) { return std::log10(parallelism) / decades; };

  Canvas canvas(260);
  for (int decade = 0; decade <= decades; ++decade)
    canvas.rule_across(decade / decades, grouped(std::lround(std::pow(10, decade))));
  double last_label = -1;
  for (const std::size_t size : sizes) {
    if (across(size) - last_label > 0.08) canvas.rule_up(last_label = across(size), grouped(size));
  }
  std::size_t count = 0;
  for (const auto& [name, points] : series) {
    const std::string colour = fmt::format(" series{}", count++ % colours);
    std::string line;
    for (const auto& [size, parallelism] : points) {
      line += canvas.point(across(size), up(parallelism));
      canvas.dot("point" + colour, across(size), up(parallelism),
                 fmt::format("{}, {}: {:.2f}", name, grouped(size), parallelism));
    }
    canvas.polyline("line" + colour, line);
    canvas.legend("point" + colour, name);
  }
  return std::move(canvas).finish("Parallelism by size", "W/S by the number of modules, both logarithmic");
}

Figure frontier_chart(const sim::Study& study) {
  // The scale starts at a half, so that one body has some height.
  const double top = std::log2(2 * std::max(2.0, std::ranges::max(study.frontier)));
  const auto up = [&](double width) { return std::log2(2 * std::max(0.5, width)) / top; };
  Canvas canvas(150);
  canvas.time_axis(study.span, study.unit);
  const std::uint64_t factor = top > 7 ? 10 : 2;
  for (std::uint64_t width = 1; up(static_cast<double>(width)) <= 1; width *= factor) {
    canvas.rule_across(up(static_cast<double>(width)), grouped(width));
  }
  const double part = 1 / static_cast<double>(study.frontier.size());
  double start = 0;
  for (const double width : study.frontier) {
    canvas.box("width", start, start + 0.9 * part, 0, up(width), fmt::format("{:.1f} bodies", width));
    start += part;
  }
  canvas.legend("width", "bodies that can run, with unlimited workers");
  return std::move(canvas).finish("The width of the frontier over time",
                                  study.unit == sim::time_unit ? "time" : study.unit);
}

}  // namespace hopacsota::reports

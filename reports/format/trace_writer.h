#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "reports/format/json.h"

namespace hopacsota::reports {

/// A trace for Perfetto. Times are nanoseconds, or simulated steps.
class TraceWriter {
 public:
  explicit TraceWriter(bool is_simulated) : ticks_per_microsecond_(is_simulated ? 1 : 1000) {}

  void name(std::string_view what, std::size_t track, std::string_view name) {
    add({{"ph", "M"}, {"name", what}, {"pid", 1}, {"tid", track}, {"args", {{"name", name}}}});
  }

  void slice(std::size_t track, std::string_view name, std::string_view category, std::uint64_t begin,
             std::uint64_t end, Json details) {
    add({{"ph", "X"},
         {"name", name},
         {"cat", category},
         {"pid", 1},
         {"tid", track},
         {"ts", static_cast<double>(begin) / ticks_per_microsecond_},
         {"dur", static_cast<double>(end - begin) / ticks_per_microsecond_},
         {"args", std::move(details)}});
  }

  std::string text() const { return fmt::format("{{\"traceEvents\":[\n{}]}}\n", events_); }

 private:
  void add(const Json& event) { events_ += (events_.empty() ? "" : ",") + json_text(event, -1); }

  double ticks_per_microsecond_;
  std::string events_;
};

}  // namespace hopacsota::reports

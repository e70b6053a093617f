#include "sim/bench/comparison.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "os/files.h"
#include "sim/bench/medians.h"

namespace hopacsota::sim {
namespace {

void take_turn(const Contender& contender, const Judge& judge, bool is_timed, Timing& timing) {
  if (timing.ending != Ending::ok) return;
  Attempt attempt = contender();
  if (attempt.ending == Ending::ok) {
    if (std::optional<std::string> fault = judge(attempt.text)) attempt = {Ending::wrong_output, 0, 0, *fault};
  }
  if (attempt.ending != Ending::ok) {
    timing = {attempt.ending, std::move(attempt.text), {}};
    if (attempt.ending == Ending::timed_out) timing.seconds = {attempt.seconds};
  } else if (is_timed) {
    timing.seconds.push_back(attempt.seconds);
    timing.peak_bytes = std::max(timing.peak_bytes, attempt.peak_bytes);
  }
}

std::string processor_name() {
  std::istringstream listing(os::try_read_file("/proc/cpuinfo").text);
  for (std::string line; std::getline(listing, line);) {
    if (line.starts_with("model name")) return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "an unnamed processor";
}

}  // namespace

double Timing::minimum() const { return std::ranges::min(seconds); }

double Timing::median() const { return median_of(seconds); }

std::optional<double> Comparison::ratio() const {
  if (baseline.seconds.empty() || candidate.seconds.empty()) return std::nullopt;
  if (baseline.ending != Ending::ok && candidate.ending != Ending::ok) return std::nullopt;
  if (baseline.ending != Ending::ok || candidate.ending != Ending::ok) return candidate.median() / baseline.median();
  return median_ratio(candidate.seconds, baseline.seconds);
}

bool Comparison::is_loss() const {
  return baseline.ending == Ending::ok && (candidate.ending != Ending::ok || ratio() > 1);
}

bool Comparison::passes(std::optional<double> most_ratio) const {
  if (baseline.seconds.empty() || candidate.seconds.empty()) return false;
  return !most_ratio || (candidate.ending == Ending::ok && ratio() <= most_ratio);
}

bool Bench::passes() const {
  return std::ranges::all_of(comparisons, [this](const Comparison& row) { return row.passes(most_ratio); });
}

Comparison compare(std::string name, const Contender& baseline, const Contender& candidate, const Judge& judge,
                   Rounds rounds) {
  Comparison comparison{std::move(name), {}, {}};
  for (std::size_t round = 0; round < rounds.warm_up + rounds.timed; ++round) {
    const bool is_timed = round >= rounds.warm_up;
    // Each side goes first as often as the other.
    if (round % 2 == 0) take_turn(baseline, judge, is_timed, comparison.baseline);
    take_turn(candidate, judge, is_timed, comparison.candidate);
    if (round % 2 == 1) take_turn(baseline, judge, is_timed, comparison.baseline);
  }
  return comparison;
}

std::string describe_machine(std::size_t cores) {
  utsname system{};
  uname(&system);
  const double gibibytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / (1U << 30U);
  return fmt::format("{}, {} core{}, {:.0f} GiB, {} {}", processor_name(), cores, cores == 1 ? "" : "s", gibibytes,
                     system.sysname, system.machine);
}

}  // namespace hopacsota::sim

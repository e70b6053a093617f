#include "sim/threads/schedule.h"

#include <fmt/core.h>

#include <charconv>

#include "sched/policy.h"

namespace hopacsota::sim {
namespace {

using threads::Strategy;

class SpellingReader {
 public:
  explicit SpellingReader(std::string_view spelling) : whole_(spelling), rest_(spelling) {}

  bool take(std::string_view text) {
    const bool is_there = rest_.starts_with(text);
    if (is_there) rest_.remove_prefix(text.size());
    return is_there;
  }

  template <class Number = std::uint64_t>
  Number number_after(std::string_view separator, int base = 10) {
    Number number = 0;
    require(take(separator));
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number, base);
    require(error == std::errc{});
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  bool is_done() const { return rest_.empty(); }

  void require(bool holds) const {
    if (!holds) throw sched::NoSuchSchedule(fmt::format("`{}` is no schedule; accepted: {}", whole_, thread_spellings));
  }

 private:
  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

ThreadSchedule ThreadSchedule::parse(std::string_view spelling) {
  SpellingReader reader(spelling);
  ThreadSchedule schedule;
  if (reader.take("census")) {
    schedule = census(reader.number_after(":"));
    reader.require(schedule.seed >= 1 && schedule.seed <= census_runs);
  } else if (reader.take("walk")) {
    schedule = {Strategy::walk, reader.number_after(":")};
  } else if (reader.take("pct")) {
    schedule = {Strategy::pct, reader.number_after(":")};
  } else if (reader.take("pos")) {
    schedule = {Strategy::pos, reader.number_after(":")};
  } else if (reader.take("hold")) {
    schedule.strategy = Strategy::hold;
    schedule.held_site = reader.number_after(":", 16);
    schedule.free_arrivals = reader.number_after(":");
    schedule.seed = reader.number_after(":");
  } else if (reader.take("depart")) {
    schedule.strategy = Strategy::depart;
    do {
      threads::Departure& departure = schedule.departures.emplace_back();
      departure.thread = reader.number_after<std::uint32_t>(":");
      departure.step = reader.number_after(".");
      departure.next = reader.number_after<std::uint32_t>("-");
    } while (!reader.is_done());
  } else {
    reader.require(reader.take("canonical"));
  }
  reader.require(reader.is_done());
  return schedule;
}

std::string ThreadSchedule::spelling() const {
  if (is_census) return fmt::format("census:{}", seed);
  switch (strategy) {
    case Strategy::walk: return fmt::format("walk:{}", seed);
    case Strategy::pct: return fmt::format("pct:{}", seed);
    case Strategy::pos: return fmt::format("pos:{}", seed);
    case Strategy::hold: return fmt::format("hold:{:x}:{}:{}", held_site, free_arrivals, seed);
    default: break;
  }
  std::string text = departures.empty() ? "canonical" : "depart";
  for (const threads::Departure& each : departures) text += fmt::format(":{}.{}-{}", each.thread, each.step, each.next);
  return text;
}

}  // namespace hopacsota::sim

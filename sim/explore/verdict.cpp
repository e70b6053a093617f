#include "sim/explore/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace hopacsota::sim {
namespace {

void require_one_sweep(const GateResult& one, const GateResult& other) {
  const auto require_same = [](std::string_view what, const auto& left, const auto& right) {
    if (left != right) throw std::invalid_argument(fmt::format("their {} differ: `{}` and `{}`", what, left, right));
  };
  require_same("commits", one.commit, other.commit);
  require_same("sweeps", one.sweep, other.sweep);
  require_same("faults", one.fault, other.fault);
  require_same("counts of shards", one.shard.count, other.shard.count);
  require_same("counts of programs", one.programs.size(), other.programs.size());
  for (std::size_t index = 0; index < one.programs.size(); ++index) {
    require_same("programs", one.programs[index].name, other.programs[index].name);
  }
}

/// A shard that made no run of a program knows nothing of it.
void require_one_program(const Verdict& one, const Verdict& other) {
  const auto differ = [&](std::string Verdict::*member) {
    return !(one.*member).empty() && !(other.*member).empty() && one.*member != other.*member;
  };
  if (differ(&Verdict::inputs)) {
    throw std::invalid_argument(
        fmt::format("they checked different sources, settings or expectations of `{}`", one.name));
  }
  if (differ(&Verdict::status) || differ(&Verdict::outcome)) {
    throw std::invalid_argument(fmt::format("their outcomes of `{}` under inline differ", one.name));
  }
}

/// Numbers in spellings sort by their value.
auto rank_of(const PolicyRow& row) {
  static constexpr std::array<std::string_view, 7> families = {"inline", "dfs", "bfs", "random", "sim", "pct", "tbb"};
  const std::string_view family = std::string_view(row.policy).substr(0, row.policy.find(':'));
  return std::tuple(std::ranges::find(families, family) - families.begin(), row.policy.size(),
                    std::tie(row.policy, row.status, row.sha256));
}

void raise_to(std::uint64_t& most, std::uint64_t count) { most = std::max(most, count); }

}  // namespace

void Tally::add(const Tally& other) {
  runs += other.runs;
  repeats += other.repeats;
  coverage.choices += other.coverage.choices;
  coverage.parks += other.coverage.parks;
  coverage.foreign_claims += other.coverage.foreign_claims;
  coverage.preemptions += other.coverage.preemptions;
  for (const auto& [cause, count] : other.restarts) restarts[cause] += count;
  threads = std::max(threads, other.threads);
  seconds += other.seconds;
}

void Verdict::add(Failure failure) {
  // Every series runs into it.
  if (failure.is_oracle_unrepeatable() && std::ranges::any_of(failures, &Failure::is_oracle_unrepeatable)) return;
  failures.push_back(std::move(failure));
}

void Verdict::add(PolicyRow row) {
  const auto same = std::ranges::lower_bound(policies, rank_of(row), {}, rank_of);
  if (same == policies.end() || rank_of(*same) != rank_of(row)) {
    policies.insert(same, std::move(row));
    return;
  }
  same->runs += row.runs;
  for (const auto& [kind, count] : row.queue.deferred) raise_to(same->queue.deferred[kind], count);
  raise_to(same->queue.longest_queue, row.queue.longest_queue);
  raise_to(same->queue.deepest_nesting, row.queue.deepest_nesting);
  raise_to(same->parks, row.parks);
  raise_to(same->foreign_claims, row.foreign_claims);
  for (const auto& [cause, count] : row.restarts) raise_to(same->restarts[cause], count);
  same->threads = std::max(same->threads, row.threads);
}

void Verdict::absorb(Verdict part) {
  for (PolicyRow& row : part.policies) add(std::move(row));
  if (status.empty()) status = part.status;
  if (inputs.empty()) inputs = part.inputs;
  if (outcome.empty()) outcome = part.outcome;
  if (part.exhaustion) exhaustion = part.exhaustion;
  tally.add(part.tally);
  schedules.merge(part.schedules);
  distinct_schedules = schedules.size();
  for (Failure& failure : part.failures) add(std::move(failure));
}

Tally GateResult::total() const {
  Tally total;
  for (const Verdict& program : programs) total.add(program.tally);
  return total;
}

std::uint64_t GateResult::distinct_schedules() const {
  std::uint64_t count = 0;
  for (const Verdict& program : programs) count += program.distinct_schedules;
  return count;
}

std::size_t GateResult::failed_programs() const {
  return std::ranges::count_if(programs, [](const Verdict& program) { return !program.failures.empty(); });
}

std::optional<GateResult::Gap> GateResult::gap_of(const Verdict& program) const {
  if (!program.failures.empty()) return std::nullopt;
  if (ending == Ending::interrupted) return Gap::interrupted;
  if (program.distinct_schedules == 0 && !program.is_explored_elsewhere) return Gap::no_schedule;
  if (program.exhaustion && !program.exhaustion->is_finished) return Gap::unfinished_search;
  if (program.is_unjudged) return Gap::unjudged;
  return std::nullopt;
}

std::size_t GateResult::unchecked_programs() const {
  return std::ranges::count_if(programs, [&](const Verdict& program) { return gap_of(program).has_value(); });
}

GateResult merge_shards(std::vector<GateResult> shards) {
  if (shards.empty()) throw std::invalid_argument("there are none");
  std::ranges::stable_sort(shards, {}, [](const GateResult& result) { return result.shard.number; });
  GateResult& whole = shards.front();
  for (const GateResult& shard : shards) require_one_sweep(whole, shard);
  for (std::size_t index = 0; index < std::max<std::size_t>(shards.size(), whole.shard.count); ++index) {
    if (index < shards.size() && shards[index].shard.number == index + 1) continue;
    const bool is_twice = index < shards.size() && shards[index].shard.number == index;
    throw std::invalid_argument(fmt::format("shard {}/{} is {}", is_twice ? index : index + 1, whole.shard.count,
                                            is_twice ? "there twice" : "missing"));
  }
  for (std::size_t index = 0; index < whole.programs.size(); ++index) {
    const Verdict& judged = shards[index % shards.size()].programs[index];
    whole.programs[index].is_unjudged = judged.is_unjudged || judged.status.empty();
  }
  for (GateResult& shard : std::span(shards).subspan(1)) {
    whole.ending = std::max(whole.ending, shard.ending);
    for (std::size_t index = 0; index < shard.programs.size(); ++index) {
      require_one_program(whole.programs[index], shard.programs[index]);
      whole.programs[index].absorb(std::move(shard.programs[index]));
    }
  }
  for (Verdict& program : whole.programs) program.is_explored_elsewhere = false;
  whole.shard = {};
  return std::move(whole);
}

}  // namespace hopacsota::sim

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "reports/format/prose.h"
#include "reports/format/settings.h"
#include "reports/format/table.h"
#include "reports/gate.h"

namespace hopacsota::reports {
namespace {

using sim::GateResult;
using sim::Verdict;

std::string_view verdict_of(const GateResult& result, const Verdict& program) {
  if (!program.failures.empty()) return "FAIL";
  if (result.gap_of(program)) return "UNCHECKED";
  if (program.is_explored_elsewhere) return "in other shards";
  return program.had_no_choice() ? "pass (no choice)" : "pass";
}

Table table_of(const GateResult& result) {
  Table table{{{"program"}, {"status"}}};
  for (const char* title : {"runs", "schedules", "parks", "foreign", "preemptions", "restarts"}) {
    table.columns.push_back({title, Align::right});
  }
  table.columns.push_back({"verdict"});
  for (const Verdict& program : result.programs) {
    const sim::Tally& tally = program.tally;
    table.rows.push_back({program.name, program.status, grouped(tally.runs), grouped(program.distinct_schedules),
                          grouped(tally.coverage.parks), grouped(tally.coverage.foreign_claims),
                          grouped(tally.coverage.preemptions), counts_text(tally.restarts),
                          std::string(verdict_of(result, program))});
  }
  return table;
}

std::string exhaustion_of(const Verdict& program, const sim::Exhaustion& search) {
  const std::string tried = counted(search.schedules, "schedule");
  const std::string bound = counted(search.preemptions, "preemption");
  if (search.is_finished) {
    return fmt::format("{}: the exhaustive search finished: it tried all {} with at most {}\n", printable(program.name),
                       tried, bound);
  }
  const std::string covered = search.covered_below == 0 ? ""
                                                        : fmt::format(", among them all with at most {}",
                                                                      counted(search.covered_below - 1, "preemption"));
  return fmt::format("{}: the exhaustive search up to {} did not finish: it tried {}{}\n", printable(program.name),
                     bound, tried, covered);
}

/// The first few programs that something holds for, or nothing if there is none.
template <class Holds>
std::string some_of(const GateResult& result, Holds holds) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names;
  for (const Verdict& program : result.programs) {
    if (holds(program)) names.push_back(printable(program.name));
  }
  const std::size_t count = names.size();
  names.resize(std::min(count, most_named));
  return fmt::format("{}{}", fmt::join(names, "; "),
                     count > most_named ? fmt::format(" and {} more", count - most_named) : "");
}

std::string warnings_of(const GateResult& result) {
  std::string text;
  if (const std::string names = some_of(result, std::mem_fn(&Verdict::had_no_choice)); !names.empty()) {
    text +=
        fmt::format("warning: {} gave the scheduler no choice, so that pass proves nothing about schedules\n", names);
  }
  for (const GateResult::Gap gap :
       {GateResult::Gap::no_schedule, GateResult::Gap::unfinished_search, GateResult::Gap::unjudged}) {
    const std::string names = some_of(result, [&](const Verdict& program) { return result.gap_of(program) == gap; });
    if (!names.empty()) text += fmt::format("UNCHECKED {}: {}\n", names, headline(gap));
  }
  if (result.ending != GateResult::Ending::complete) {
    const auto is_unbuilt = [](const Verdict& program) { return program.tally.runs == 0; };
    const std::size_t unbuilt = std::ranges::count_if(result.programs, is_unbuilt);
    text += fmt::format(
        "{}; these are the results so far{}\n",
        result.ending == GateResult::Ending::interrupted ? "warning: interrupted" : "the time budget is spent",
        unbuilt == 0 ? "" : fmt::format(", with no run of {}", counted(unbuilt, "program")));
  }
  return text;
}

/// The message and the place of the error that a failure quotes, or nothing. Its trace starts in each program's `main`.
std::string_view error_in(const sim::Failure& failure) {
  const std::string_view detail = failure.detail;
  const std::size_t start = detail.find("\n| error");
  if (failure.cause != sim::Failure::Cause::unexpected || start == std::string_view::npos) return {};
  return detail.substr(start, detail.find('\n', detail.find('\n', start + 1) + 1) - start);
}

std::string failures_of(const GateResult& result) {
  std::map<std::string_view, std::vector<std::string>> sharers;
  for (const Verdict& program : result.programs) {
    for (const sim::Failure& failure : program.failures) sharers[error_in(failure)].push_back(program.name);
  }
  std::string text;
  for (const Verdict& program : result.programs) {
    for (const sim::Failure& failure : program.failures) {
      const std::string_view error = error_in(failure);
      if (!error.empty() && sharers[error].empty()) continue;
      text += fmt::format("FAIL {}: {}\n{}", printable(program.name), printable(headline(failure)),
                          indented(particulars(failure), "  "));
      if (const std::vector<std::string> names = std::exchange(sharers[error], {});
          !error.empty() && names.size() > 1) {
        text += wrapped(fmt::format("  the same error fails {}: {}", counted(names.size() - 1, "more program"),
                                    fmt::join(names.begin() + 1, names.end(), "; ")));
      }
      text += '\n';
    }
  }
  return text;
}

std::string summary_of(const GateResult& result) {
  const sim::Tally total = result.total();
  std::string text = fmt::format(
      "coverage: {}, {}, {}, {}, restarts: {}; {} made twice\n",
      counted(result.distinct_schedules(), "distinct schedule"), counted(total.coverage.parks, "park"),
      counted(total.coverage.foreign_claims, "foreign claim"), counted(total.coverage.preemptions, "preemption"),
      counts_text(total.restarts), counted(total.repeats, "run"));
  const std::string programs = counted(result.programs.size(), "program");
  const std::size_t unchecked = result.unchecked_programs();
  if (result.passed()) {
    text += "passed: " + programs;
  } else if (result.failed_programs() == 0) {
    text += fmt::format("UNCHECKED: {} of {}", grouped(unchecked), programs);
  } else {
    text += fmt::format("FAILED: {} of {}", grouped(result.failed_programs()), programs);
    if (unchecked > 0) text += fmt::format(", {} unchecked", grouped(unchecked));
  }
  text += ", " + counted(total.runs, "run");
  if (result.shard.count > 1) text += fmt::format(", shard {}/{}", result.shard.number, result.shard.count);
  if (!result.fault.empty()) text += fmt::format(", with {} injected", printable(result.fault));
  if (!result.commit.empty()) text += fmt::format(" (commit {})", printable(result.commit));
  return text + '\n';
}

}  // namespace

std::string headline(const sim::Failure& failure) {
  if (!failure.summary.empty()) return failure.summary;
  const std::string attempt =
      failure.attempt > 1 ? fmt::format(" (run {} of its series)", grouped(failure.attempt)) : "";
  if (failure.is_oracle_unrepeatable()) return "two runs under inline differ, so no schedule is to blame";
  switch (failure.cause) {
    case sim::Failure::Cause::differs: return fmt::format("{} differs from inline{}", failure.policy, attempt);
    case sim::Failure::Cause::unrepeatable: return fmt::format("two runs under {} differ{}", failure.policy, attempt);
    case sim::Failure::Cause::unexpected: return "the outcome under inline is not the expected one";
    case sim::Failure::Cause::internal_error: break;
  }
  return "the build under inline ended in an internal error";
}

std::string headline(GateResult::Gap gap) {
  switch (gap) {
    case GateResult::Gap::no_schedule: return "no schedule besides inline was tried";
    case GateResult::Gap::unfinished_search: return "the exhaustive search did not finish";
    case GateResult::Gap::unjudged: return "the shard that was to judge its outcome ran out of time";
    case GateResult::Gap::interrupted: break;
  }
  return "the sweep was interrupted";
}

std::string particulars(const sim::Failure& failure) {
  return failure.detail + (failure.reproduce.empty() ? "" : fmt::format("to repeat it:\n  {}\n", failure.reproduce));
}

std::string gate_text(const GateResult& result) {
  std::string text = terminal_text(table_of(result)) + '\n' + failures_of(result);
  for (const Verdict& program : result.programs) {
    if (program.exhaustion) text += exhaustion_of(program, *program.exhaustion);
  }
  const std::string settings = settings_text(result.programs);
  return text + warnings_of(result) + (settings.empty() ? "" : indented("settings: " + settings, "")) +
         summary_of(result);
}

}  // namespace hopacsota::reports

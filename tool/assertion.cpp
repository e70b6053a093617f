#include "tool/assertion.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "reports/explanation.h"
#include "reports/gate.h"
#include "sim/explore/gate.h"
#include "tool/explain.h"
#include "tool/version.h"

namespace hopacsota::tool {
namespace {

void read_variable(const char* name, const std::function<void(std::string_view)>& read) {
  const char* value = std::getenv(name);
  try {
    if (value != nullptr && *value != '\0') read(value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
}

class AssertedGate {
 public:
  AssertedGate(const sched::Workload& workload, SweepPlan plan, const std::string& test, int number)
      : workload_(workload), plan_(std::move(plan)), test_(test), number_(number) {
    plan_.require_sense();
    read_variable("HOPACSOTA_TIME_BUDGET", [&](std::string_view text) { take_budget(text); });
    read_variable("HOPACSOTA_SEEDS",
                  [&](std::string_view text) { plan_.seed_count = parse_count(text, 0, most_runs); });
    read_variable("HOPACSOTA_FIRST_SEED", [&](std::string_view text) { plan_.first_seed = parse_count(text); });
    read_variable("HOPACSOTA_TIMEOUT", [&](std::string_view text) { plan_.timeout = parse_seconds(text); });
    read_variable("HOPACSOTA_SCHEDULE", [&](std::string_view text) { take_schedule(text); });
  }

  GateAssertion run() const {
    if (is_left_out_)
      return {true, fmt::format("note: HOPACSOTA_SCHEDULE leaves out gate {} of {}\n", number_, test_), true};
    const auto reproduce = [&](const sim::Failure& failure) { return command_for(failure); };
    sim::GateResult result = sim::run_gate(
        {{.name = test_, .prepare = [&] { return workload_; }, .reproduce = reproduce}}, plan_.sweep(false));
    result.commit = commit();
    const sim::Verdict& verdict = result.programs.front();
    if (result.passed() && !verdict.had_no_choice()) return {true, {}};
    if (result.passed()) {
      return {true, fmt::format("warning: gate {} of {} gave the scheduler no choice, so its pass proves nothing about "
                                "schedules\n",
                                number_, test_)};
    }
    const auto failure = std::ranges::find(verdict.failures, sim::Failure::Cause::differs, &sim::Failure::cause);
    const std::string shrunk = failure != verdict.failures.end() && !is_repeating_ ? shrunk_text(*failure) : "";
    return {false, shrunk.empty() ? reports::gate_text(result) : shrunk};
  }

 private:
  /// Seeds fill the time, but take none from a search, which has to finish.
  void take_budget(std::string_view text) {
    plan_.seconds = parse_seconds(text);
    if (!plan_.is_exhaustive || plan_.seed_count) plan_.seed_count = most_runs;
  }

  /// `POLICIES`, or `POLICIES@NUMBER` for one gate of a test.
  void take_schedule(std::string_view text) {
    const std::size_t at = text.rfind('@');
    is_repeating_ = true;
    is_left_out_ = at != std::string_view::npos && std::cmp_not_equal(parse_count(text.substr(at + 1), 1), number_);
    plan_ = {.policies = parse_policies(text.substr(0, at)), .jobs = 1, .timeout = plan_.timeout};
  }

  std::string command_for(const std::string& policies) const {
    return fmt::format("HOPACSOTA_SCHEDULE={}@{} {} --gtest_filter={}{}", shell_word(policies), number_, own_command(),
                       shell_word(test_),
                       test_.find("DISABLED_") != std::string::npos ? " --gtest_also_run_disabled_tests" : "");
  }

  std::string command_for(const sim::Failure& failure) const {
    const std::uint64_t tries = tries_to_repeat(failure);
    return command_for(policies_to_repeat(failure)) + (tries > 1 ? fmt::format(" --gtest_repeat={}", tries) : "");
  }

  /// Or nothing, if no simulated schedule fails so.
  std::string shrunk_text(const sim::Failure& failure) const {
    constexpr std::size_t most_turns = 20;
    const auto reproduce = [&](const std::string& spelling) { return command_for(failure_under(spelling)); };
    const sim::Explanation why = explanation_of({test_, workload_, workload_, nullptr}, parse_policy(failure.policy),
                                                {.vigil = {.reproduce = reproduce, .timeout = plan_.timeout}});
    if (!why.culprit) return {};
    return fmt::format("{}To run just that one again:\n  {}\n", reports::explanation_text(why, most_turns),
                       command_for(why.culprit->policy));
  }

  const sched::Workload& workload_;
  SweepPlan plan_;
  const std::string& test_;
  int number_;
  bool is_repeating_ = false;
  bool is_left_out_ = false;
};

}  // namespace

GateAssertion assert_gate(const sched::Workload& workload, SweepPlan plan, const std::string& test, int number) {
  try {
    return AssertedGate(workload, std::move(plan), test, number).run();
  } catch (const UsageError& error) {
    return {false, error.what() + std::string("\n")};
  } catch (const sched::NoSuchSchedule& error) {
    return {false, error.what() + std::string("\n")};
  }
}

}  // namespace hopacsota::tool

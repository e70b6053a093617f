// `RC_PARAMS="max_success=20000" build/release/spiral_programs_test` is the long mode. A property that fails prints
// its shrunk program, and leaves it as a package in `build/release/counterexamples/`.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "driver/gate/native.h"
#include "proptests/spiral/generators.h"
#include "proptests/spiral/package.h"
#include "sched/events.h"

namespace hopacsota::proptests {
namespace {

using sched::Event;

std::filesystem::path counterexample_folder() {
  return std::filesystem::path(COUNTEREXAMPLES) / testing::UnitTest::GetInstance()->current_test_info()->name();
}

/// Each failure overwrites the saved package, and the last failure is the smallest.
template <class Property>
rc::detail::TestResult try_programs(const rc::Gen<Program>& programs, Property property) {
  return rc::detail::checkTestable([&] {
    const Program program = *programs;
    const std::uint64_t seed = *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>()));
    const Package package(program);
    try {
      property(program, package, seed);
    } catch (const rc::detail::CaseResult& result) {
      if (result.type == rc::detail::CaseResult::Type::Failure) package.save_in(counterexample_folder());
      throw;
    } catch (...) {
      package.save_in(counterexample_folder());
      throw;
    }
  });
}

template <class Property>
void expect_of_programs(const rc::Gen<Program>& programs, Property property) {
  const rc::detail::TestResult result = try_programs(programs, property);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>())
      << message.str() << "\nThe package is in " << counterexample_folder();
}

std::vector<std::string> repeatable_policies(std::uint64_t seed) {
  return {"dfs",
          "bfs",
          fmt::format("random:{}", seed),
          fmt::format("sim:{}:2", seed),
          fmt::format("sim:{}:{}", seed + 1, 3 + seed % 6),
          fmt::format("pct:{}:{}", seed, 2 + seed % 3)};
}

std::vector<std::string> all_policies(std::uint64_t seed) {
  std::vector<std::string> policies = repeatable_policies(seed);
  policies.push_back(fmt::format("tbb:{}", 1U << seed % 4));
  return policies;
}

void require_same(const sched::Execution& expected, const sched::Execution& observed, const std::string& policy) {
  const auto whole = [](const sched::Outcome& outcome) {
    return fmt::format("{}\n{}{}{}", outcome.status, outcome.prints, outcome.diagnostics, outcome.output);
  };
  if (expected.outcome != observed.outcome)
    RC_FAIL(fmt::format("inline gives {}\n{} gives {}", whole(expected.outcome), policy, whole(observed.outcome)));
  if (expected.statistics.bodies != observed.statistics.bodies) RC_FAIL(policy + " expands other bodies than inline");
}

TEST(GeneratedPrograms, HaveTheOutcomeOfInlineUnderEveryPolicy) {
  expect_of_programs(any_program(), [](const Program& /*program*/, const Package& package, std::uint64_t seed) {
    const sched::Execution oracle = package.build("inline");
    if (oracle.outcome.status == "parse-error" || oracle.outcome.status == "type-error")
      RC_FAIL(oracle.outcome.diagnostics);
    const std::vector<std::string> policies = all_policies(seed);
    for (const std::string& policy : policies) require_same(oracle, package.build(policy), policy);
    const std::string& policy = policies[seed % policies.size()];
    RC_ASSERT(package.build_whole(policy).outcome == oracle.outcome);
  });
}

/// Counts the times that each key is filled or fails.
class Fills final : public sched::EventConsumer {
 public:
  void consume(const Event& event) override {
    if (event.type == Event::Type::restarted) keys_.clear();
    if (event.type != Event::Type::left) return;
    if (event.leave != sched::Leave::filled && event.leave != sched::Leave::failed) return;
    const bool is_new = keys_.emplace(event.kind->name(), std::vector(event.key.begin(), event.key.end())).second;
    ++(is_new ? first : repeated);
  }

  std::size_t first = 0;
  std::size_t repeated = 0;

 private:
  std::set<std::pair<std::string, std::vector<sched::Word>>> keys_;
};

TEST(GeneratedPrograms, FillEachKeyAtMostOnce) {
  expect_of_programs(any_program(), [](const Program& /*program*/, const Package& package, std::uint64_t seed) {
    for (const std::string& policy : all_policies(seed)) {
      Fills fills;
      const bool is_ok = package.build(policy, &fills).outcome.status == "ok";
      if (fills.repeated > 0) RC_FAIL(policy + " fills a key twice");
      RC_ASSERT(fills.first > 0 || !is_ok);
    }
  });
}

/// Every event, without its times and addresses.
struct Schedule final : sched::EventConsumer {
  void consume(const Event& event) override {
    events.emplace_back(event.type, event.worker, event.body, event.other, event.leave, event.operation);
  }

  std::vector<std::tuple<Event::Type, std::uint32_t, sched::BodyId, sched::BodyId, sched::Leave, sched::Operation>>
      events;
};

TEST(GeneratedPrograms, RepeatTheScheduleOfASeed) {
  expect_of_programs(any_program(), [](const Program& /*program*/, const Package& package, std::uint64_t seed) {
    std::map<std::string, Schedule> first;
    for (const std::string& policy : repeatable_policies(seed)) package.build(policy, &first[policy]);
    for (const auto& [policy, schedule] : first) {
      Schedule second;
      package.build(policy, &second);
      RC_ASSERT(!second.events.empty());
      if (second.events != schedule.events) RC_FAIL(policy + " takes another schedule the second time");
    }
  });
}

/// A C program that exits with 0 if the residual's `main` gives the number, of which an exit code could hold only a
/// byte. It adds the prototypes that functions which call each other need, since the references' C has none.
std::string comparing_with(std::uint32_t expected, const std::string& residual) {
  std::string types;
  std::string prototypes;
  std::string functions;
  std::istringstream lines(residual);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(' ') && line.ends_with("){")) prototypes += line.substr(0, line.size() - 1) + ";\n";
    (prototypes.empty() ? types : functions) += line + '\n';
  }
  return fmt::format("#define main residual_main\n{}{}{}#undef main\nint main() {{ return residual_main() != {}; }}\n",
                     types, prototypes, functions, expected);
}

TEST(GeneratedPrograms, ReturnInCWhatDirectEvaluationGives) {
  expect_of_programs(runnable_program(), [](const Program& program, const Package& package, std::uint64_t /*seed*/) {
    const std::optional<std::uint32_t> expected = result_of(program);
    const sched::Outcome outcome = package.build("tbb:2").outcome;
    // Recursion may enter at a join point that has no annotation, and inlining may pass a limit.
    RC_PRE(expected && outcome.diagnostics.find("[EJP") == std::string::npos);
    if (outcome.status != "ok") RC_FAIL(outcome.diagnostics);
    const driver::NativeRun run = driver::run_native(comparing_with(*expected, outcome.output));
    if (run.exit_code != 0)
      RC_FAIL(fmt::format("this should give {}:\n{}{}", *expected, outcome.output, run.complaint));
  });
}

TEST(Shrinking, LeavesASmallPackageThatStillFails) {
  std::size_t terms = 0;
  std::string last_source;
  const auto makes_no_closure = [&](const Program& program, const Package& package, std::uint64_t /*seed*/) {
    if (package.build("inline").outcome.output.find("ClosureCreate") == std::string::npos) return;
    terms = 0;
    for_each_term(program, [&](const Term& /*term*/) { ++terms; });
    last_source = source_of(program);
    RC_FAIL("it makes a closure");
  };
  ASSERT_TRUE(try_programs(runnable_program(), makes_no_closure).is<rc::detail::FailureResult>());
  EXPECT_EQ(terms, 3) << last_source;

  const std::filesystem::path saved = counterexample_folder();
  std::ostringstream text;
  text << std::ifstream(saved / "main.spi").rdbuf();
  EXPECT_EQ(text.str(), last_source);
  EXPECT_TRUE(exists(saved / "package.spiproj") && exists(saved / "hopacsota.toml"));
  remove_all(saved);
}

}  // namespace
}  // namespace hopacsota::proptests

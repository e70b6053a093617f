// The properties prove something only if the programs give a scheduler real choices. These tests pin that.

#include "proptests/spiral/generators.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/Random.h>

#include <map>
#include <set>

#include "proptests/spiral/package.h"
#include "sched/events.h"

namespace hopacsota::proptests {
namespace {

using sched::Event;

constexpr int sample_size = 500;

Program sample(int index) { return any_program()(rc::Random(index), index % 100).value(); }

/// What the canonical references of a build are like.
struct References final : sched::EventConsumer {
  void consume(const Event& event) override {
    if (event.type != Event::Type::merged_reference) return;
    (event.need == sched::Need::fork ? forks : awaits) = true;
    shares = shares || callers.try_emplace(event.other, event.body).first->second != event.body;
  }

  bool forks = false;
  bool awaits = false;
  /// A body has two callers.
  bool shares = false;
  std::map<sched::BodyId, sched::BodyId> callers;
};

TEST(Generator, MakesProgramsThatMostlyCompileForkAndShare) {
  std::map<std::string, int> programs_with;
  std::set<Form> compiled_forms;
  for (int index = 0; index < sample_size; ++index) {
    const Program program = sample(index);
    References references;
    const auto [outcome, statistics] = Package(program).build(fmt::format("sim:{}:3", index), &references);
    ++programs_with[outcome.status];
    programs_with["forks"] += references.forks;
    programs_with["awaits"] += references.awaits;
    programs_with["shared bodies"] += references.shares;
    programs_with["parks"] += statistics.coverage.parks > 0;
    programs_with["foreign claims"] += statistics.coverage.foreign_claims > 0;
    programs_with["prints"] += !outcome.prints.empty();
    programs_with["globals"] += outcome.output.find("// global") != std::string::npos;
    programs_with["cached validations"] += statistics.bodies.contains("validation");
    if (outcome.diagnostics.starts_with("error[")) ++programs_with[outcome.diagnostics.substr(6, 7)];
    if (outcome.status == "ok") for_each_term(program, [&](const Term& term) { compiled_forms.insert(term.form); });
  }
  for (const auto& [trait, count] : programs_with) fmt::print("{:4} of {}: {}\n", count, sample_size, trait);

  for (const char* most : {"ok", "forks", "awaits", "shared bodies", "prints"})
    EXPECT_GT(programs_with[most], sample_size / 2) << most;
  for (const char* many : {"parks", "foreign claims", "globals", "cached validations", "peval-error"})
    EXPECT_GT(programs_with[many], sample_size / 10) << many;
  for (const char* some : {"EEV0006", "EJP0011", "EJP0012", "EJP0013", "EJP0020", "EJP0040"})
    EXPECT_GT(programs_with[some], 0) << some;
  EXPECT_EQ(programs_with["parse-error"] + programs_with["type-error"], 0);
  for (std::size_t form = 0; form < static_cast<std::size_t>(Form::error); ++form)
    EXPECT_TRUE(compiled_forms.contains(static_cast<Form>(form))) << "form " << form;
}

TEST(Generator, ShrinksOnlyToWellTypedPrograms) {
  for (int index = 0; index < 5; ++index) {
    const std::vector<Program> simpler = simpler_than(sample(index));
    ASSERT_FALSE(simpler.empty());
    for (std::size_t at = 0; at < simpler.size(); at += 1 + at / 4) {
      const sched::Outcome outcome = Package(simpler[at]).build("inline").outcome;
      EXPECT_TRUE(outcome.status != "parse-error" && outcome.status != "type-error")
          << outcome.diagnostics << simpler[at];
    }
  }
}

}  // namespace
}  // namespace hopacsota::proptests

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "core/pipeline/test_workspace.h"
#include "policies/parse.h"

namespace hopacsota::core {
namespace {

/// No join point is annotated, so each caller needs its callee's type.
constexpr std::string_view unannotated = R"(
inl count x = join x + 1i32
inl both x = join x, count x
inl fields x = join {first = both x; second = "text"; third = .tag}
inl wrapped x = join Some `i32 (count x)
inl twice x = join
    print_static "twice"
    x * 2f64
inl main () =
    inl x = dyn 1i32
    inl a, b = both x
    inl {first second} = fields b
    print_static (wrapped a, first, second, twice (dyn 1f64))
    count b
)";

class Hinted : public testing::Test {
 protected:
  Hinted() { workspace_.write_bottom_up_main(unannotated); }

  std::string learn(const sched::Policy& policy = {}) {
    std::string text;
    workspace_.options.new_hints = &text;
    workspace_.build(policy);
    workspace_.options.new_hints = nullptr;
    return text;
  }

  void give(std::string text) { workspace_.options.hints = std::make_shared<Hints>(std::move(text)); }

  static std::vector<Hints::Line> lines_of(const std::string& text) {
    const Hints hints(text);
    std::vector<Hints::Line> lines;
    std::istringstream stream(text.substr(text.find('\n') + 1));
    for (std::string line; std::getline(stream, line);)
      lines.push_back(hints.find(std::stoull(line, nullptr, 16)).value_or(Hints::Line{}));
    return lines;
  }

  /// Expects the outcome of `inline` under each policy, and returns how many of the builds restarted.
  std::size_t restarts_of_gate() const {
    const sched::Outcome oracle = workspace_.build().outcome;
    EXPECT_EQ(oracle.status, "ok") << oracle.diagnostics;
    std::size_t restarts = 0;
    for (const sched::Policy& policy : policies::parse_list("dfs,bfs,random:1,sim:1:3,pct:2:3,tbb:1,tbb:3")) {
      const sched::Execution execution = workspace_.build(policy);
      EXPECT_EQ(execution.outcome, oracle) << policy.spelling;
      restarts += execution.statistics.restarts.count("wrong-guess");
    }
    return restarts;
  }

  test::Workspace workspace_;
};

TEST_F(Hinted, RightHintsLetCallersGoOn) {
  const std::uint64_t choices = workspace_.build(policies::bfs()).statistics.coverage.choices;
  const std::string hints = learn();
  EXPECT_THAT(lines_of(hints), testing::Each(testing::Field(&Hints::Line::type, testing::Ne(""))));
  give(hints);
  EXPECT_GT(workspace_.build(policies::bfs()).statistics.coverage.choices, choices);
  EXPECT_EQ(restarts_of_gate(), 0);
  EXPECT_EQ(learn(policies::bfs()), "") << "there is nothing new to save";
}

TEST_F(Hinted, AreTheSameUnderEveryPolicy) { EXPECT_EQ(learn(policies::sim(3, 3)), learn()); }

TEST_F(Hinted, EachWrongTypeOnlyRestartsTheBuild) {
  const std::string right = learn();
  const std::vector<Hints::Line> lines = lines_of(right);
  ASSERT_EQ(lines.size(), 5);
  for (std::size_t victim = 0; victim < lines.size(); ++victim) {
    for (const Hints::Line& other : lines) {
      if (other.type == lines[victim].type) continue;
      std::vector<Hints::Line> wrong = lines;
      wrong[victim] = {lines[victim].fingerprint, UINT32_MAX, other.type};
      give(Hints::text_of(wrong));
      EXPECT_GE(restarts_of_gate(), 3);
    }
  }
  EXPECT_EQ(learn(policies::bfs()), right);
}

TEST_F(Hinted, AWrongTypeHidesNoError) {
  give(learn());
  std::string source(unannotated);
  workspace_.write_bottom_up_main(source.replace(source.find("x * 2f64"), 8, "x * 2i32"));
  const sched::Outcome oracle = workspace_.build().outcome;
  EXPECT_EQ(oracle.status, "peval-error");
  EXPECT_EQ(workspace_.build(policies::dfs()).outcome, oracle);
}

TEST_F(Hinted, HoldAfterAnEditElsewhere) {
  give(learn());
  workspace_.write_bottom_up_main("inl other () = 1i32\n" + std::string(unannotated));
  EXPECT_EQ(learn(policies::bfs()), "");
}

TEST_F(Hinted, DamageIsHarmless) {
  const std::string right = learn();
  for (std::size_t at = 0; at < right.size(); ++at) {
    EXPECT_TRUE(Hints(right.substr(0, at)).empty()) << at;
    EXPECT_TRUE(Hints(std::string(right).replace(at, 1, "~")).empty()) << at;
  }
  for (const char* type :
       {"x", "40", "40 10", "6f", "50 2 '61 0 10 '61 0 10", "f0 10 10", "b0", "90 1 4 10", "10 10"}) {
    std::vector<Hints::Line> lines = lines_of(right);
    for (Hints::Line& line : lines) line.type = type;
    give(Hints::text_of(lines));
    EXPECT_EQ(restarts_of_gate(), 0) << type;
  }
}

}  // namespace
}  // namespace hopacsota::core

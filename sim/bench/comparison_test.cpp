#include "sim/bench/comparison.h"

#include <gtest/gtest.h>

namespace hopacsota::sim {
namespace {

/// Gives these attempts in turn, and then the last for ever.
Contender scripted(std::vector<Attempt> attempts) {
  return [attempts = std::move(attempts), next = std::size_t{0}]() mutable {
    return attempts[std::min(next++, attempts.size() - 1)];
  };
}

Attempt took(double seconds, const char* residual = "right") { return {Ending::ok, seconds, 0, residual}; }

Comparison race(std::vector<Attempt> baseline, std::vector<Attempt> candidate, Rounds rounds = {0, 3}) {
  const Judge judge = [](const std::string& text) { return text == "right" ? std::nullopt : std::optional(text); };
  return compare("program", scripted(std::move(baseline)), scripted(std::move(candidate)), judge, rounds);
}

TEST(Comparison, TheSidesTakeTurnsAtGoingFirst) {
  std::string order;
  const auto side = [&](char letter) { return [&order, letter] { return order += letter, took(1); }; };
  compare("program", side('a'), side('b'), [](const std::string&) { return std::nullopt; }, {1, 3});
  EXPECT_EQ(order, "abbaabba");
}

TEST(Comparison, TheWarmUpIsNotTimed) {
  const Comparison found = race({took(1), took(9), took(4), took(6), took(5)}, {took(2)}, {1, 4});
  EXPECT_EQ(found.baseline.minimum(), 4);
  EXPECT_EQ(found.baseline.median(), 5.5);
  EXPECT_FALSE(found.is_loss());
}

TEST(Comparison, TheRatioComparesBuildsOfOneRound) {
  // The machine slows down, and once the baseline is lucky.
  EXPECT_EQ(race({took(1), took(8), took(12)}, {took(2), took(4), took(6)}).ratio(), 0.5);
}

TEST(Comparison, OneWrongResidualVoidsAllOfItsSidesTimes) {
  const Comparison found = race({took(5)}, {took(1), took(1, "other"), took(1)});
  EXPECT_EQ(found.candidate.ending, Ending::wrong_output);
  EXPECT_EQ(found.ratio(), std::nullopt);
  EXPECT_TRUE(found.is_loss());
  EXPECT_FALSE(found.passes(std::nullopt));
}

TEST(Comparison, ATimeoutIsABound) {
  const Comparison slow_baseline = race({{Ending::timed_out, 10}}, {took(1)});
  EXPECT_EQ(slow_baseline.ratio(), 0.1);
  EXPECT_TRUE(slow_baseline.passes(0.1));
  EXPECT_FALSE(slow_baseline.passes(0.05));

  const Comparison slow_candidate = race({took(1)}, {{Ending::timed_out, 10}});
  EXPECT_TRUE(slow_candidate.is_loss());
  EXPECT_TRUE(slow_candidate.passes(std::nullopt));
  EXPECT_FALSE(slow_candidate.passes(100));
}

}  // namespace
}  // namespace hopacsota::sim

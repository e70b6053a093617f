// A broken contract gets the same message under every policy.

#include <gmock/gmock.h>

#include <array>
#include <csignal>

#include "sched/testing/test_policies.h"

namespace hopacsota::sched::test {
namespace {

using testing::HasSubstr;

class Scripted final : public Kind<int> {
 public:
  using Script = std::function<void(Body&, const Scripted&, Word, Owner<int>&)>;
  explicit Scripted(Script script, OnReentry on_reentry = OnReentry::cycle_if_awaited,
                    std::size_t stack_bytes = default_stack_bytes)
      : Kind("scripted", on_reentry, stack_bytes), script_(std::move(script)) {}

  void run(Body& body, Words key, Owner<int> owner) const override {
    script_(body, *this, key[0], owner);
    std::move(owner).fill(0, 1);
  }

  Outcome operator()(Engine& engine) const {
    const Merged<int> merged = engine.run("evaluate", *this, std::array<Word, 1>{0});
    return {merged.stop ? "stopped" : "ok", std::to_string(merged.effects.size()), {}, {}};
  }

 private:
  Script script_;
};

template <class Error = InternalError>
void expect_message(const Scripted& kind, const std::string& message) {
  std::vector<Policy> policies = many_policies(3);
  policies.emplace_back();
  for (const Policy& policy : policies) {
    EXPECT_THAT([&] { execute(kind, policy); }, testing::ThrowsMessage<Error>(HasSubstr(message))) << policy.spelling;
  }
}

TEST(Misuse, AResultOfTheSameRunIsRefused) {
  expect_message(Scripted([](Body& body, const Scripted& kind, Word own, Owner<int>&) {
                   if (own == 0) body.result(body.await(kind, std::array{own + 1}).label);
                 }),
                 "within a run, use `await_result`");
}

TEST(Misuse, ASecondFillIsRefused) {
  expect_message(Scripted([](Body&, const Scripted&, Word, Owner<int>& owner) { std::move(owner).fill(0, 0); }),
                 "an `Owner` was used after");
}

TEST(Misuse, APlainAwaitCannotTakeACycle) {
  expect_message(
      Scripted([](Body& body, const Scripted& kind, Word own, Owner<int>&) { body.await(kind, std::array{own}); },
               OnReentry::recover),
      "needs `await_or_cycle`");
}

TEST(Misuse, ACallerCannotCatchItsCalleesException) {
  expect_message<std::range_error>(Scripted([](Body& body, const Scripted& kind, Word own, Owner<int>&) {
                                     if (own == 1) throw std::range_error("callee");
                                     try {
                                       body.await(kind, std::array{own + 1});
                                     } catch (const std::range_error&) {
                                       ADD_FAILURE();
                                     }
                                   }),
                                   "callee");
}

TEST(Misuse, ABodyThatCatchesEverythingIsUnwoundAllTheSame) {
  const Scripted kind([](Body& body, const Scripted& same, Word own, Owner<int>&) {
    try {
      body.await(same, std::array{(own + 1) % 3});
    } catch (...) {
      body.spend(1);
    }
    body.emit(0, "after the stop");
    body.fork(same, std::array{own + 3});
  });
  EXPECT_EQ(same_everywhere(kind, 3), (Outcome{"stopped", "0", {}, {}}));
}

TEST(Misuse, AWorkloadThatCatchesARestartStartsAgainAllTheSame) {
  bool has_entered = false;
  const Scripted reenters(
      [&](Body& body, const Scripted& kind, Word own, Owner<int>&) {
        if (!std::exchange(has_entered, true)) body.fork(kind, std::array{own});
      },
      OnReentry::run_again);
  for (const bool throws : {false, true}) {
    const Workload workload = [&](Engine& engine) {
      has_entered = false;
      try {
        return reenters(engine);
      } catch (...) {
        if (throws) throw std::range_error("its own");
        return Outcome{"caught", {}, {}, {}};
      }
    };
    const Execution execution = execute(workload, policies::dfs());
    EXPECT_EQ(execution.outcome.status, "ok");
    EXPECT_EQ(execution.statistics.restarts.at("reentry"), 1);
  }
}

TEST(BodyStack, KeepsItsOwnExceptionAcrossACallOfTheEngine) {
  const Scripted kind([](Body& body, const Scripted& same, Word own, Owner<int>&) {
    for (Word other = 1; own == 0 && other < 4; ++other) body.fork(same, std::array{other});
    try {
      try {
        throw std::range_error(std::to_string(own));
      } catch (const std::range_error&) {
        if (own < 4) body.await(same, std::array{own + 4});
        throw;
      }
    } catch (const std::range_error& error) {
      EXPECT_EQ(error.what(), std::to_string(own));
    }
  });
  EXPECT_EQ(same_everywhere(kind).status, "ok");
}

[[gnu::noinline]] void use_stack(std::size_t kibibytes) {
  std::array<volatile char, std::size_t{16} << 10U> frame;
  frame.front() = 1;
  if (kibibytes > 16) use_stack(kibibytes - 16);
  frame.back() = frame.front();
}

/// Each of three nested bodies uses this much.
Scripted using_stack(std::size_t kibibytes, std::size_t stack_bytes = default_stack_bytes) {
  const auto script = [=](Body& body, const Scripted& kind, Word own, Owner<int>&) {
    if (own < 2) body.await(kind, std::array{own + 1});
    use_stack(kibibytes);
  };
  return Scripted(script, OnReentry::cycle_if_awaited, stack_bytes);
}

TEST(BodyStack, IsWhatItsKindAsksFor) {
  EXPECT_EQ(same_everywhere(using_stack(7'800), 1).status, "ok");
  EXPECT_EQ(execute(using_stack(11'000, std::size_t{12} << 20U), policies::bfs()).outcome.status, "ok");
}

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
TEST(BodyStackDeathTest, OverflowsWithAMessage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const Policy& policy : policies::parse_list("inline,sim:1:2,tbb:2")) {
    EXPECT_EXIT(execute(using_stack(9'000), policy), testing::KilledBySignal(SIGSEGV),
                "overflowed its stack of 8192 KiB");
  }
}

[[gnu::noinline]] void use_one_large_frame() {
  std::array<volatile char, std::size_t{9} << 20U> frame;
  frame.front() = 1;
}

TEST(BodyStackDeathTest, OverflowsWithAMessageByAFrameLargerThanTheGuard) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Scripted kind([](Body&, const Scripted&, Word, Owner<int>&) { use_one_large_frame(); });
  EXPECT_EXIT(execute(kind, policies::dfs()), testing::KilledBySignal(SIGSEGV), "overflowed its stack");
}

TEST(BodyStack, LetsMoreBodiesWaitThanLinuxHasMappingsFor) {
  const Scripted chain([](Body& body, const Scripted& kind, Word own, Owner<int>&) {
    if (own < 35'000) body.await(kind, std::array{own + 1});
  });
  EXPECT_EQ(execute(chain, {}).outcome.status, "ok");
  EXPECT_EQ(execute(chain, policies::bfs()).outcome.status, "ok");
}
#endif

}  // namespace
}  // namespace hopacsota::sched::test

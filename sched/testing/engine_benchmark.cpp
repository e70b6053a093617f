// The engine's price for each of its operations, on bodies that do nothing else. An item is one such operation.

#include <benchmark/benchmark.h>

#include <array>
#include <functional>
#include <variant>

#include "policies/parse.h"
#include "sched/execute.h"

namespace hopacsota::sched {
namespace {

constexpr Word count = 4096;

/// The body of key 0 is the root, and that of any other is a leaf.
class Scripted final : public Kind<std::monostate> {
 public:
  using Script = std::function<void(Body&, const Scripted&, Word)>;
  explicit Scripted(Script script)
      : Kind("scripted", OnReentry::cycle_if_awaited, stack_grows_by_segments), script_(std::move(script)) {}

  void run(Body& body, Words key, Owner<std::monostate> owner) const override {
    script_(body, *this, key[0]);
    std::move(owner).fill(0, {});
  }

 private:
  Script script_;
};

std::array<Word, 1> key_of(Word word) { return {word}; }

void run(benchmark::State& state, const char* spelling, const Scripted& kind, Word items = count) {
  const Policy policy = policies::parse(spelling);
  const Workload workload = [&](Engine& engine) {
    engine.run("evaluate", kind, key_of(0));
    return Outcome{};
  };
  while (state.KeepRunning()) execute(workload, policy);
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(items));
}

template <class Operation>
Scripted root_repeating(Operation operation) {
  return Scripted([operation](Body& body, const Scripted& kind, Word own) {
    for (Word index = 1; own == 0 && index <= count; ++index) operation(body, kind, index);
  });
}

/// A claim that finds its cell.
void claim_hit(benchmark::State& state, const char* policy) {
  run(state, policy, root_repeating([](Body& body, const Scripted& kind, Word) { body.fork(kind, key_of(1)); }));
}

/// A claim that makes a cell, and the whole life of its body.
void fork_new(benchmark::State& state, const char* policy) {
  run(state, policy, root_repeating([](Body& body, const Scripted& kind, Word n) { body.fork(kind, key_of(n)); }));
}

/// The caller leaves its worker, and is woken when the callee has filled.
void park_and_wake(benchmark::State& state, const char* policy) {
  run(state, policy, root_repeating([](Body& body, const Scripted& kind, Word n) { body.await(kind, key_of(n)); }));
}

/// An effect is listed, and the merge takes it.
void merge_effect(benchmark::State& state, const char* policy) {
  run(state, policy, root_repeating([](Body& body, const Scripted&, Word) { body.emit(0, "effect"); }));
}

/// The same, from bodies that can run side by side.
void merge_effects_of_many(benchmark::State& state, const char* policy) {
  constexpr Word bodies = 64;
  const Scripted kind([](Body& body, const Scripted& own_kind, Word own) {
    for (Word index = 1; own == 0 && index <= bodies; ++index) body.fork(own_kind, key_of(index));
    for (Word index = 1; own != 0 && index <= count / 16; ++index) body.emit(0, "effect");
  });
  run(state, policy, kind, bodies * count / 16);
}

#define UNDER_EACH_POLICY(operation)              \
  BENCHMARK_CAPTURE(operation, inline, "inline"); \
  BENCHMARK_CAPTURE(operation, tbb_1, "tbb:1");   \
  BENCHMARK_CAPTURE(operation, tbb_2, "tbb:2")->UseRealTime()

UNDER_EACH_POLICY(claim_hit);
UNDER_EACH_POLICY(fork_new);
UNDER_EACH_POLICY(park_and_wake);
UNDER_EACH_POLICY(merge_effect);
UNDER_EACH_POLICY(merge_effects_of_many);

void intern_hit(benchmark::State& state) {
  Interner interner;
  std::array<Word, 3> words = {};
  while (state.KeepRunning()) {
    words[1] = (words[1] + 1) % count;
    benchmark::DoNotOptimize(interner.intern(words));
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(intern_hit);

void intern_new(benchmark::State& state) {
  while (state.KeepRunningBatch(count)) {
    Interner interner;
    for (Word word = 0; word < count; ++word) benchmark::DoNotOptimize(interner.intern(key_of(word)));
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(intern_new);

}  // namespace
}  // namespace hopacsota::sched

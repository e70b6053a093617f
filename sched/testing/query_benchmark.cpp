// A typed query against a kind that does the same by hand. An item is one operation.

#include <benchmark/benchmark.h>

#include <array>
#include <cstring>

#include "policies/parse.h"
#include "sched/execute.h"
#include "sched/query.h"

namespace hopacsota::sched {
namespace {

constexpr Word count = 4096;

/// What the root, whose key is 0, does `count` times.
enum class Does : std::uint8_t { hit, fork, await, emit };

template <Does does>
class RawKind final : public Kind<Word> {
 public:
  RawKind() : Kind("raw") {}

  void run(Body& body, Words key, Owner<Word> owner) const override {
    Word sum = key[0];
    for (Word index = 1; key[0] == 0 && index <= count; ++index) {
      if (does == Does::hit) sum += body.await_result(*this, std::array{Word{1}});
      if (does == Does::fork) body.fork(*this, std::array{index});
      if (does == Does::await) sum += body.await_result(*this, std::array{index});
      if (does == Does::emit)
        body.emit(0, body.lasting().copy_text({reinterpret_cast<const char*>(&index), sizeof index}));
    }
    std::move(owner).fill(0, sum);
  }

  void evaluate(Engine& engine) const { engine.run("evaluate", *this, std::array{Word{0}}); }
};

template <Does does>
struct Typed {
  Query<Word(Word)> query{"typed", [this](Context& context, Word key) {
                            Word sum = key;
                            for (Word index = 1; key == 0 && index <= count; ++index) {
                              if (does == Does::hit) sum += query(context, 1);
                              if (does == Does::fork) query.fork(context, index);
                              if (does == Does::await) sum += query(context, index);
                              if (does == Does::emit) context.emit(index);
                            }
                            return sum;
                          }};

  void evaluate(Engine& engine) const { query.evaluate(engine, 0); }
};

std::string name_for(Word index) { return "module_" + std::to_string(index); }

/// The key is a string, which the root passes to a new body each time.
class RawNames final : public Kind<Word> {
 public:
  RawNames() : Kind("raw") {}

  void run(Body& body, Words key, Owner<Word> owner) const override {
    const std::string name(reinterpret_cast<const char*>(key.data() + 1), key[0]);
    Word sum = name.size();
    for (Word index = 1; name.empty() && index <= count; ++index) {
      const std::string callee = name_for(index);
      std::array<Word, 3> words = {callee.size()};
      std::memcpy(&words[1], callee.data(), callee.size());
      sum += body.await_result(*this, words);
    }
    std::move(owner).fill(0, sum);
  }

  void evaluate(Engine& engine) const { engine.run("evaluate", *this, std::array{Word{0}}); }
};

struct TypedNames {
  Query<Word(std::string)> query{"typed", [this](Context& context, const std::string& name) {
                                   Word sum = name.size();
                                   for (Word index = 1; name.empty() && index <= count; ++index)
                                     sum += query(context, name_for(index));
                                   return sum;
                                 }};

  void evaluate(Engine& engine) const { query.evaluate(engine, ""); }
};

template <class Evaluator>
void add(const std::string& name) {
  for (const std::string spelling : {"inline", "tbb:1"}) {
    benchmark::RegisterBenchmark((name + '/' + spelling).c_str(), [spelling](benchmark::State& state) {
      const Evaluator evaluator;
      const Policy policy = policies::parse(spelling);
      const Workload workload = [&](Engine& engine) {
        evaluator.evaluate(engine);
        return Outcome{};
      };
      while (state.KeepRunning()) execute(workload, policy);
      state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
    });
  }
}

template <class Raw, class Query>
bool compare(const std::string& operation) {
  add<Raw>("query_" + operation + "/raw");
  add<Query>("query_" + operation + "/typed");
  return true;
}

const std::array registered = {
    compare<RawKind<Does::hit>, Typed<Does::hit>>("hit"), compare<RawKind<Does::fork>, Typed<Does::fork>>("fork"),
    compare<RawKind<Does::await>, Typed<Does::await>>("await"), compare<RawKind<Does::emit>, Typed<Does::emit>>("emit"),
    compare<RawNames, TypedNames>("string")};

}  // namespace
}  // namespace hopacsota::sched

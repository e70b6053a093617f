#pragma once

// A small evaluator for tests, whose programs are graphs. A body is a node with a *level*, which is in its name key,
// and a *variant*, which only the exact key has.

#include <fmt/core.h>

#include <atomic>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "sched/cells/numberer.h"
#include "sched/engine.h"

namespace hopacsota::sched::test {

template <class Result>
std::size_t output_number(Body& body, Label<Result> label, std::size_t met) {
  auto* numberer = dynamic_cast<Numberer*>(&body);
  return numberer != nullptr ? numberer->number(*label.binding, met) : met;
}

struct Step {
  enum class Does { fork, await, validate, descend, recover, print, work, hold, fail, loop, raise };
  Does does = Does::print;
  /// The node that it refers to; or the polls of `work`; or the MiB of `hold`.
  Word operand = 0;
  Word variant = 0;
  /// If set, only a body of this variant takes the step.
  std::optional<Word> only_in = std::nullopt;

  Step in_variant(Word own) const { return {does, operand, variant, own}; }
};

inline Step fork(Word node, Word variant = 0) { return {Step::Does::fork, node, variant}; }
inline Step await(Word node, Word variant = 0) { return {Step::Does::await, node, variant}; }
/// Forks the node as a body that may run again inside itself, and expects the answer 0.
inline Step validate(Word node, Word variant = 0) { return {Step::Does::validate, node, variant}; }
/// Forks the node one level deeper.
inline Step descend(Word node) { return {Step::Does::descend, node}; }
/// Awaits the node as a body whose cycles recover. The node must not announce, and the variant is 0.
inline Step recover(Word node) { return {Step::Does::recover, node}; }
inline Step print() { return {Step::Does::print}; }
inline Step work(Word polls) { return {Step::Does::work, polls}; }
inline Step hold(Word mebibytes) { return {Step::Does::hold, mebibytes}; }
inline Step fail() { return {Step::Does::fail}; }
/// Polls for ever.
inline Step loop() { return {Step::Does::loop}; }
inline Step raise() { return {Step::Does::raise}; }

struct Node {
  std::vector<Step> steps = {};
  /// If set, the body announces after this many steps.
  std::optional<std::size_t> prologue = std::nullopt;
  Answer answer = 0;
  /// The variant is added to the answer.
  bool answer_varies = false;
};

struct Graph {
  /// The first is the root.
  std::vector<Node> nodes;
  std::size_t nesting_limit = 50;
  Totals most = {};
  OnReentry on_reentry = OnReentry::cycle_if_awaited;
};

/// What really ran, which is no part of the outcome.
struct Counters {
  std::atomic<std::size_t> started = 0;
  std::atomic<std::size_t> alive = 0;
  std::atomic<std::size_t> polls = 0;
  /// If set, it is told each exact key that is filled, from any thread.
  std::function<void(const KindBase&, Words)> on_fill;
};

struct Residual {
  std::string text;
  std::vector<Label<Residual>> callees;
};

struct NodeFailure : Failure {
  explicit NodeFailure(std::string where) : where(std::move(where)) {}
  std::string where;
};

inline std::string name_of(Words key) { return fmt::format("n{}.{}/{}", key[0], key[1], key[2]); }

class NodeKind final : public Kind<Residual> {
 public:
  NodeKind(std::string_view name, OnReentry on_reentry, const Graph& graph, Counters& counters)
      : Kind(name, on_reentry, stack_grows_by_segments), graph_(graph), counters_(counters) {}

  const NodeKind* nodes = this;
  const NodeKind* validations = this;

  void write_name_key(Body& /*caller*/, Words key, std::vector<Word>& name) const override { name = {key[0], key[1]}; }
  bool announces(Words key) const override { return node_of(key).prologue.has_value(); }
  Description describe(Words key) const override { return {name_of(key), fmt::format("graph:{}:1", key[0])}; }
  std::string describe_site(Site site) const override {
    return site == nullptr ? "" : fmt::format("graph:{}", *static_cast<const Word*>(site));
  }

  Announcement announce(Body& body, Words key) const override {
    Residual dropped;
    auto failure = take_steps(body, key, 0, prologue_of(key), dropped);
    return {answer_of(key), dropped.text.size(), std::move(failure)};
  }

  void run(Body& body, Words key, Owner<Residual> owner) const override {
    ++counters_.started;
    Residual residual{fmt::format("{} carried {}", name_of(key), body.carried()), {}};
    if (auto failure = take_steps(body, key, prologue_of(key), node_of(key).steps.size(), residual)) {
      return std::move(owner).fail(std::move(failure));
    }
    if (counters_.on_fill) counters_.on_fill(*this, key);
    std::move(owner).fill(answer_of(key), std::move(residual));
  }

 private:
  const Node& node_of(Words key) const { return graph_.nodes.at(key[0]); }
  std::size_t prologue_of(Words key) const {
    return std::min(node_of(key).prologue.value_or(0), node_of(key).steps.size());
  }
  Answer answer_of(Words key) const { return node_of(key).answer + (node_of(key).answer_varies ? key[2] : 0); }

  std::unique_ptr<Failure> take_steps(Body& body, Words key, std::size_t first, std::size_t last,
                                      Residual& residual) const {
    ++counters_.alive;
    const std::unique_ptr<Counters, void (*)(Counters*)> alive(&counters_, [](Counters* all) { --all->alive; });
    for (std::size_t index = first; index < last; ++index) {
      const Step& step = node_of(key).steps[index];
      if (step.only_in.value_or(key[2]) != key[2]) continue;
      body.spend(1);
      if (step.does == Step::Does::fail) return std::make_unique<NodeFailure>(name_of(key));
      take_step(body, key, step, body.lasting().make<Word>(key[0] * 100 + index), residual);
    }
    return nullptr;
  }

  void take_step(Body& body, Words key, const Step& step, const Word* site, Residual& residual) const {
    const std::vector<Word> callee = {step.operand, step.does == Step::Does::descend ? key[1] + 1 : 0, step.variant};
    switch (step.does) {
      case Step::Does::fork:
      case Step::Does::descend: return residual.callees.push_back(body.fork(*nodes, callee, site));
      case Step::Does::await: {
        const auto [label, answer] = body.await(*nodes, callee, site);
        residual.text += fmt::format(" got {}", answer);
        return residual.callees.push_back(label);
      }
      case Step::Does::recover: {
        std::vector<PathStep> cycle;
        const Residual* result = body.await_or_cycle(*nodes, callee, cycle, site);
        residual.text += result != nullptr ? fmt::format(" read {}", result->text.size()) : " cycle";
        for (const PathStep& member : cycle) residual.text += " " + name_of(member.key);
        return;
      }
      case Step::Does::validate:
        return body.expect_same(Expectation::known(0), Expectation::of(body.fork(*validations, callee, site)), site);
      case Step::Does::print:
        return body.emit(0, body.lasting().copy_text(fmt::format("{}@{} ", name_of(key), *site % 100)));
      case Step::Does::hold: body.weigh(step.operand << 20U); return body.poll(step.operand << 20U);
      case Step::Does::work:
      case Step::Does::loop:
        for (Word count = 0; step.does == Step::Does::loop || count < step.operand; ++count) {
          ++counters_.polls;
          body.spend(1);
          body.poll();
        }
        return;
      case Step::Does::raise: throw std::runtime_error(name_of(key));
      case Step::Does::fail: return;
    }
  }

  const Graph& graph_;
  Counters& counters_;
};

/// Lists the bodies that the root leads to, and numbers them as it meets them.
class ListingKind final : public Kind<std::string> {
 public:
  explicit ListingKind(const Residual& root) : Kind("listing"), root_(root) {}

  void run(Body& body, Words /*key*/, Owner<std::string> owner) const override {
    std::map<const Binding*, std::size_t> numbers;
    std::vector<const Residual*> met = {&root_};
    std::string text;
    for (std::size_t index = 0; index < met.size(); ++index) {
      text += met[index]->text;
      for (const Label<Residual> callee : met[index]->callees) {
        const auto [number, is_new] = numbers.try_emplace(callee.binding, output_number(body, callee, numbers.size()));
        if (is_new) met.push_back(&body.result(callee));
        text += fmt::format(" #{}", number->second);
      }
      text += '\n';
    }
    std::move(owner).fill(0, std::move(text));
  }

 private:
  const Residual& root_;
};

inline void describe_stop(const Stop& stop, Outcome& outcome) {
  for (const PathStep& step : stop.path) {
    outcome.diagnostics += fmt::format("{} at {}\n", name_of(step.key), step.kind->describe_site(step.site));
  }
  switch (stop.cause) {
    case Stop::Cause::failure:
      outcome.status = "failed in " + static_cast<const NodeFailure*>(stop.failure)->where;
      break;
    case Stop::Cause::cycle: outcome.status = fmt::format("cycle from {}", stop.cycle_start); break;
    case Stop::Cause::too_deep: outcome.status = "too deep"; break;
    case Stop::Cause::too_large:
      outcome.status = fmt::format("{} bodies, {} steps, {} MiB", stop.meter->totals().bodies,
                                   stop.meter->totals().steps, stop.meter->totals().bytes >> 20U);
      break;
    case Stop::Cause::mismatch: outcome.status = fmt::format("{} is not {}", stop.observed, stop.expected); break;
  }
}

/// Evaluates each root in a run of its own, and lists those that did not stop.
inline Outcome evaluate(Engine& engine, const Graph& graph, Counters& counters, const std::vector<Word>& roots = {0}) {
  NodeKind nodes("node", graph.on_reentry, graph, counters);
  NodeKind validations("validation", OnReentry::run_again, graph, counters);
  nodes.validations = &validations;
  validations.nodes = &nodes;
  engine.limit_nesting(graph.nesting_limit);
  engine.limit_totals(graph.most);
  Outcome outcome;
  for (const Word root : roots) {
    const Merged<Residual> merged = engine.run("evaluate", nodes, std::vector<Word>{root, 0, 0});
    for (const Effect& effect : merged.effects) outcome.prints += effect.text;
    if (merged.stop) {
      describe_stop(*merged.stop, outcome);
    } else if (outcome.status == "ok") {
      outcome.output += *engine.run("list", ListingKind(*merged.result), {&root, 1}).result;
    }
  }
  return outcome;
}

inline Workload workload_of(Graph graph, std::vector<Word> roots = {0}) {
  return [graph = std::move(graph), roots = std::move(roots)](Engine& engine) {
    Counters counters;
    return evaluate(engine, graph, counters, roots);
  };
}

}  // namespace hopacsota::sched::test

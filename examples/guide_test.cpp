// The code of docs/guide.md: a checker of constants that are defined by each other.

#include <atomic>
#include <map>

#include "policies/policies.h"
#include "sched/execute.h"
#include "sched/query.h"
#include "tool/gtest.h"

using namespace hopacsota;

/// Each constant is a sum of terms: numbers, quoted texts, and the names of other constants.
using Program = std::map<std::string, std::vector<std::string>>;

struct Error {
  std::string constant;
  std::string message;
};
std::string to_string(const Error& error) { return error.constant + ": " + error.message; }

struct Checker {
  const Program& program;

  sched::Query<std::string(std::string)> type_of{
      "type_of", std::bind_front(&Checker::infer, this), {.on_cycle = std::bind_front(&Checker::recover, this)}};
  sched::Query<void()> check_all{"check_all", std::bind_front(&Checker::check, this)};

  std::string infer(sched::Context& context, const std::string& name) const {
    std::string type = "unknown";
    for (const std::string& term : program.at(name)) {
      const std::string found = program.contains(term) ? type_of(context, term) : literal_type(term);
      if (type == "unknown") type = found;
      if (found != type && found != "unknown") context.emit(Error{name, "adds a " + found + " to a " + type});
      context.spend();
    }
    return type;
  }

  static std::string literal_type(const std::string& term) {
    if (term.starts_with('"')) return "text";
    if (term.find_first_not_of("0123456789") == std::string::npos) return "number";
    throw std::invalid_argument(term + " is not defined");
  }

  void check(sched::Context& context) const {
    for (const auto& [name, terms] : program) type_of.fork(context, name);
  }

  std::string recover(sched::Context& context, const sched::Cycle& cycle, const std::string& name) const {
    context.emit(Error{name, "is defined by itself: " + cycle.text()});
    return "unknown";
  }
};

sched::Workload checking(const Program& program) {
  return [program](sched::Engine& engine) { return Checker{program}.check_all.evaluate(engine).outcome(); };
}

TEST(Guide, ReportsEveryError) {
  const Program program = {{"a", {"1", "c"}}, {"b", {"c", "a"}}, {"c", {"\"pi\""}}};
  EXPECT_EQ(sched::execute(checking(program), policies::tbb()).outcome.prints,
            "a: adds a text to a number\n"
            "b: adds a number to a text\n");
}

TEST(Guide, ReadsResultsAndEffects) {
  const Program program = {{"a", {"1", "\"pi\""}}};
  const sched::Workload workload = [&](sched::Engine& engine) {
    const Checker checker{program};
    const sched::Evaluation<std::string> evaluation = checker.type_of.evaluate(engine, "a");
    EXPECT_EQ(evaluation.result(), "number");
    EXPECT_EQ(evaluation.effects<Error>().at(0).constant, "a");
    return evaluation.outcome();
  };
  EXPECT_EQ(sched::execute(workload, policies::tbb()).outcome.output, "number");
}

const Program circular = {{"a", {"b", "1"}}, {"b", {"a"}}, {"c", {"a", "\"pi\""}}};

TEST(Guide, GoesOnAfterACycle) {
  EXPECT_EQ(sched::execute(checking(circular), policies::tbb()).outcome.prints,
            "a: is defined by itself: type_of(a) -> type_of(b) -> type_of(a)\n"
            "c: adds a text to a number\n");
}

TEST(Guide, StopsAtTheFirstException) {
  const Program misspelt = {{"a", {"b"}}, {"b", {"one"}}, {"c", {"two"}}};
  EXPECT_EQ(sched::execute(checking(misspelt), policies::tbb()).outcome.diagnostics,
            "one is not defined\n  in type_of(b)\n  in type_of(a)\n  in check_all()\n");
}

TEST(Guide, IsDeterministic) {
  EXPECT_TRUE(tool::passes_gate(checking(circular)));
  EXPECT_TRUE(tool::passes_gate(checking(circular), {.is_exhaustive = true, .bounds = {.preemptions = 1}}));
}

TEST(Guide, DISABLED_NumbersTypeVariables) {
  const sched::Workload numbering = [](sched::Engine& engine) {
    std::atomic<int> next = 0;
    const sched::Query<void(std::string)> declare("declare", [&](sched::Context& context, const std::string& name) {
      context.emit(name + " : T" + std::to_string(next++) + "\n");
    });
    const sched::Query<void()> all("all", [&](sched::Context& context) {
      for (const char* name : {"a", "b"}) declare.fork(context, name);
    });
    return all.evaluate(engine).outcome();
  };
  EXPECT_TRUE(tool::passes_gate(numbering));
}

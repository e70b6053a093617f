#include "sched/query.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "sched/testing/test_policies.h"

namespace hopacsota::sched::test {
namespace {

using testing::ElementsAre;

enum class Colour : std::uint8_t { red, green };

struct Type {
  std::string name;
  std::vector<Type> arguments;
  bool operator==(const Type&) const = default;
};

struct Everything {
  bool flag;
  std::optional<Colour> colour = Colour::green;
  std::variant<std::monostate, int, std::string> choice;
  std::map<std::string, std::set<short>> table;
  std::vector<bool> bits = {true};
  std::array<double, 2> pair;
  const Type* node;
  std::tuple<char, Type> tuple;
  bool operator==(const Everything&) const = default;
};

class Span {
 public:
  Span(int begin = 0, int end = 0) : begin_(begin), end_(end) {}
  auto fields() { return std::tie(begin_, end_); }
  friend std::string to_string(const Span& span) { return fmt::format("{}..{}", span.begin_, span.end_); }

 private:
  int begin_;
  int end_;
};

template <class T>
std::vector<Word> encoded(const T& value) {
  std::vector<Word> words(codec::size_of(value), ~Word{0});
  codec::Writer writer{words.data()};
  codec::write(writer, value);
  EXPECT_EQ(writer.next, words.data() + words.size());
  return words;
}

std::string shown(const auto& value) { return codec::Shown().add(value).text; }

TEST(Codec, GivesBackWhatItWasGiven) {
  const Type list{"list", {{"int", {}}}};
  const Everything full{
      true,  std::nullopt, std::string("a\0b", 3), {{"12345678", {-1, 2}}, {"", {}}}, {false, true}, {0.5, -0.0},
      &list, {'x', list}};
  EXPECT_EQ(codec::decode<Everything>(encoded(full).data()), full);
  EXPECT_EQ(codec::decode<Everything>(encoded(Everything{}).data()), Everything{});
  EXPECT_EQ(shown(codec::decode<Span>(encoded(Span(3, 5)).data())), "3..5");
}

TEST(Codec, TellsApartValuesWithTheSameBytes) {
  using Strings = std::vector<std::string>;
  const std::set<std::vector<Word>> all = {encoded(Strings{"ab", ""}), encoded(Strings{"a", "b"}),
                                           encoded(Strings{"ab"}), encoded(Strings{std::string("ab\0", 3)}),
                                           encoded(Strings{"", "ab"})};
  EXPECT_EQ(all.size(), 5);
  EXPECT_NE(encoded(0.0), encoded(-0.0));
}

TEST(Codec, ShowsValuesWithoutAddresses) {
  const Type list{"list", {{"int", {}}}};
  EXPECT_EQ(shown(Everything{true, {}, 7, {{"k", {1}}}, {}, {0.1, 2}, &list, {'x', list}}),
            R"({true, none, 1:7, [{"k", [1]}], [], {0.1, 2}, &, {"x", {"list", [{"int", []}]}}})");
  EXPECT_EQ(shown(0.1F), "0.1");
}

TEST(Codec, ShowsDifferentValuesDifferently) {
  using Strings = std::vector<std::string>;
  EXPECT_NE(shown(Strings{"a, b"}), shown(Strings{"a", "b"}));
  EXPECT_NE(shown(Strings{R"(a", "b)"}), shown(Strings{"a", "b"}));
  EXPECT_NE(shown(Strings{""}), shown(Strings{}));
  using Maybe = std::optional<std::optional<int>>;
  EXPECT_NE(shown(Maybe(std::in_place)), shown(Maybe()));
}

struct Path : std::vector<std::string> {
  bool is_absolute = false;
  auto fields() { return std::tie(static_cast<std::vector<std::string>&>(*this), is_absolute); }
};

TEST(Codec, TakesAllTheFieldsOfAClassThatLooksLikeAContainer) {
  EXPECT_EQ(shown(codec::decode<Path>(encoded(Path{{"usr"}, true}).data())), R"({["usr"], true})");
  static_assert(!codec::Container<std::set<int, bool (*)(int, int)>>, "its order is data too");
}

template <class Root, class... Key>
Outcome evaluated(const Root& root, Key... key) {
  return same_everywhere([&](Engine& engine) { return root.evaluate(engine, key...).outcome(); }, 8);
}

TEST(Query, RunsOnceForEachKeyAndEmitsInCanonicalOrder) {
  const Query<std::size_t(Type, std::string_view)> size{
      "size", [&](Context& context, const Type& type, std::string_view indent) {
        std::size_t total = 1;
        for (const Type& argument : type.arguments) size.fork(context, argument, indent);
        for (const Type& argument : type.arguments) total += size(context, argument, indent);
        context.emit(std::string(indent) + type.name.substr(0, 4));
        return total;
      }};
  const Type list{"list", {{"int", {}}}};
  const Type large{std::string(1000, 'x'), {}};
  EXPECT_EQ(evaluated(size, Type{"map", {list, large, list, large}}, " "),
            (Outcome{"ok", "7", " int list xxxx map", ""}));
}

TEST(Query, KeepsEffectsOfEachTypeApart) {
  const Query<void()> root{"root", [](Context& context) {
                             context.emit(Type{"int", {}});
                             context.emit("text\n");
                             context.emit(Span(1, 2));
                             context.emit(Type{"bool", {}});
                           }};
  const Workload workload = [&](Engine& engine) {
    const auto evaluation = root.evaluate(engine);
    EXPECT_THAT(evaluation.effects<Type>(), ElementsAre(Type{"int", {}}, Type{"bool", {}}));
    EXPECT_THAT(evaluation.effects<std::string>(), ElementsAre("text\n"));
    EXPECT_THAT(evaluation.effects<int>(), ElementsAre());
    return evaluation.outcome();
  };
  const std::string type = "hopacsota::sched::test::(anonymous namespace)::Type";
  EXPECT_EQ(same_everywhere(workload, 1),
            (Outcome{"ok", "", type + " {\"int\", []}\ntext\n1..2\n" + type + " {\"bool\", []}\n", ""}));
}

TEST(Query, KeepsAnEffectThatCouldBeTextAsItsOwnType) {
  struct Word {
    std::string text;
    operator std::string_view() const { return text; }  // NOLINT(*-explicit-*)
  };
  const Query<void()> root{"root", [](Context& context) { context.emit(Word{"a"}); }};
  execute(
      [&](Engine& engine) {
        EXPECT_EQ(root.evaluate(engine).effects<Word>().size(), 1);
        return Outcome{};
      },
      {});
}

template <class Call>
void expect_refusal(const Call& workload, const std::string& message) {
  for (const Policy& policy : policies::parse_list("inline,dfs,sim:1:2,tbb:2")) {
    EXPECT_THAT([&] { execute(workload, policy); }, testing::ThrowsMessage<InternalError>(testing::HasSubstr(message)));
  }
}

TEST(Query, GivesNoOutcomeThatHidesWhatAPointerIsTo) {
  const Type type;
  const Span span(1, 2);
  const Query<void()> emits{"emits", [&](Context& context) { context.emit(&type); }};
  const Query<const Type*()> gives{"gives", [&](Context&) { return &type; }};
  expect_refusal([&](Engine& engine) { return emits.evaluate(engine).outcome(); }, "cannot compare a pointer");
  expect_refusal([&](Engine& engine) { return gives.evaluate(engine).outcome(); }, "cannot compare a pointer");
  EXPECT_EQ(evaluated(Query<const Span*()>("shows", [&](Context&) { return &span; })).output, "1..2");
}

TEST(Query, RefusesARunInsideAQuery) {
  const Query<void()> inner{"inner", [](Context&) {}};
  expect_refusal(
      [&](Engine& engine) {
        return Query<void()>("outer", [&](Context&) { inner.evaluate(engine); }).evaluate(engine).outcome();
      },
      "a body began a run");
}

TEST(Query, RefusesTheContextOfItsCaller) {
  const Query<void()> outer{"outer", [](Context& context) {
                              const Query<void()> inner{"inner", [&](Context&) { context.emit("wrong"); }};
                              inner(context);
                            }};
  expect_refusal([&](Engine& engine) { return outer.evaluate(engine).outcome(); }, "the `Context` of another");
}

TEST(Query, KeepsItsNameAndShortensItsKey) {
  const Query<void(std::string, int)> fails{std::string(40, 'q'), [](Context&, const std::string&, int) { throw 1; }};
  EXPECT_THAT(evaluated(fails, "a\nb", 1).diagnostics, testing::EndsWith("in " + std::string(40, 'q') + "(a b, 1)\n"));
  EXPECT_THAT(evaluated(fails, std::string(999, 'k'), 1).diagnostics,
              testing::EndsWith('(' + std::string(200, 'k') + "...)\n"));
}

/// 0 asks for 1 and 2, which ask for each other.
struct Ring {
  using Node = Query<std::string(int)>;
  explicit Ring(Node::Options options)
      : node(
            "node",
            [this](Context& context, int own) {
              if (own != 0) return std::to_string(own) + node(context, 3 - own);
              for (const int other : {1, 2}) node.fork(context, other);
              return node(context, 1) + ' ' + node(context, 2);
            },
            std::move(options)) {}
  Node node;
};

TEST(Query, YieldsItsValueAtTheCallThatClosesACycle) {
  const Ring ring({.on_cycle = [&](Context& context, const Cycle& cycle, int key) {
    EXPECT_THAT(ring.node.keys_in(cycle.members), ElementsAre(1, 2));
    context.emit(cycle.text());
    return fmt::format("({})", key);
  }});
  EXPECT_EQ(evaluated(ring.node, 0), (Outcome{"ok", "12(1) 2(1)", "node(1) -> node(2) -> node(1)", ""}));
}

TEST(Query, StopsAtACycleWithoutAValue) {
  EXPECT_EQ(
      evaluated(Ring({}).node, 0),
      (Outcome{"cycle", "", "",
               "a cycle: node(1) -> node(2) -> node(1)\n  in node(1)\n  in node(2)\n  in node(1)\n  in node(0)\n"}));
}

TEST(Query, KeepsWhatACycleYieldedAsLongAsTheEngine) {
  std::weak_ptr<int> yielded;
  const Query<std::shared_ptr<int>()> self{
      "self", [&](Context& context) { return self(context), nullptr; }, {.on_cycle = [&](Context&, const Cycle&) {
        auto value = std::make_shared<int>();
        yielded = value;
        return value;
      }}};
  execute(
      [&](Engine& engine) {
        EXPECT_EQ(self.evaluate(engine).result(), nullptr);
        EXPECT_FALSE(yielded.expired());
        return Outcome{};
      },
      {});
  EXPECT_TRUE(yielded.expired());
}

TEST(Query, FailsWithTheFirstExceptionInCanonicalOrder) {
  const Query<void(int)> part{"part", [&](Context& context, int own) {
                                context.emit(std::to_string(own));
                                for (int other = 1; own == 0 && other < 4; ++other) part.fork(context, other);
                                if (own == 1) context.spend(50'000);
                                if (own == 1 || own == 2) throw std::range_error("bad " + std::to_string(own));
                                for (;;) context.spend(1000);
                              }};
  const Workload workload = [&](Engine& engine) {
    const auto evaluation = part.evaluate(engine, 0);
    EXPECT_THROW(evaluation.result(), std::range_error);
    return evaluation.outcome();
  };
  EXPECT_EQ(same_everywhere(workload, 8), (Outcome{"failed", "", "01", "bad 1\n  in part(1)\n  in part(0)\n"}));
}

TEST(Query, MayTurnItsOwnExceptionIntoAnEffect) {
  const Query<void(int)> part{"part", [&](Context& context, int own) {
                                for (int other = 1; own == 0 && other < 4; ++other) part.fork(context, other);
                                try {
                                  throw std::range_error(std::to_string(own));
                                } catch (const std::range_error& error) {
                                  context.emit(" ");
                                  context.emit(error.what());
                                }
                              }};
  EXPECT_EQ(evaluated(part, 0).prints, " 1 2 3 0");
}

TEST(Query, KeepsItsResultsFromRunToRunAndFromItsSuccessor) {
  const Workload workload = [](Engine& engine) {
    Outcome outcome;
    for (const int factor : {2, 3}) {
      const Query<int(int)> times("times", [=](Context& context, int key) { return context.emit("*"), factor * key; });
      for (int run = 0; run < 2; ++run) {
        const Evaluation<int> evaluation = times.evaluate(engine, 2);
        outcome.output += evaluation.outcome().prints + std::to_string(evaluation.result());
      }
    }
    return outcome;
  };
  EXPECT_EQ(same_everywhere(workload, 1).output, "*44*66");
}

TEST(Query, NamesTheLimitThatEndlessRecursionMeets) {
  const Query<int(int)> deeper{"deeper", [&](Context& context, int own) { return deeper(context, own + 1); }};
  const Workload workload = [&](Engine& engine) {
    engine.limit_nesting(30);
    return deeper.evaluate(engine, 0).outcome();
  };
  const Outcome outcome = same_everywhere(workload, 1);
  EXPECT_EQ(outcome.status, "too-deep");
  EXPECT_THAT(outcome.diagnostics, testing::StartsWith("queries nest more than 30 deep"));
  EXPECT_THAT(outcome.diagnostics, testing::EndsWith("in deeper(11)\n  and 11 more\n"));
}

}  // namespace
}  // namespace hopacsota::sched::test

// Matching on unions. Inside an arm of a run-time match the case is known, and in its fallback it is ruled out.

#include <fmt/core.h>

#include "core/base/name_style.h"
#include "core/eval/builtins/builtins.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

/// What the enclosing arms have found out about one run-time union.
struct Knowledge {
  Knowledge(Evaluator& evaluator, const Variable& subject) {
    const auto facts = evaluator.builder().case_facts();
    std::size_t visits = 0;
    for (std::size_t end = facts.size(); end > 0 && payload == nullptr; ++visits) {
      const CaseFact& fact = facts[end - 1];
      const bool is_other = fact.variable != subject.number;
      end -= is_other ? std::min(fact.run, end) : 1;
      if (is_other) continue;
      payload = fact.payload;
      case_index = fact.case_index;
      if (payload == nullptr) rule_out(case_index);
    }
    evaluator.charge(visits / 16);
  }

  bool allows(std::size_t index) const {
    return index / bits >= absent.size() || (absent[index / bits] >> index % bits & 1U) == 0;
  }

  void rule_out(std::size_t index) {
    if (index / bits >= absent.size()) absent.resize(index / bits + 1);
    absent[index / bits] |= Word{1} << index % bits;
    ++ruled_out;
  }

  static constexpr std::size_t bits = 64;

  /// Null unless the case is known.
  Value* payload = nullptr;
  std::uint32_t case_index = 0;
  std::size_t ruled_out = 0;
  /// A bit for each case that is ruled out.
  SmallVector<Word> absent;
};

/// A pattern for what is known here of the unions in a value, or nothing if that is nothing.
std::string cases_in(Evaluator& evaluator, Value* value, int depth) {
  if (depth == 0) return {};
  const auto with_payload = [&](Name name, Value* payload) {
    const std::string inner = cases_in(evaluator, payload, depth - 1);
    return std::string(name.text()) + (inner.empty() ? "" : " (" + inner + ")");
  };
  if (auto* known = value->as<UnionCase>()) return with_payload(known->name(), known->payload());
  if (auto* pair = value->as<Pair>()) {
    const std::string first = cases_in(evaluator, pair->first, depth - 1);
    const std::string second = cases_in(evaluator, pair->second, depth - 1);
    return first.empty() && second.empty() ? ""
                                           : (first.empty() ? "_" : first) + ", " + (second.empty() ? "_" : second);
  }
  Variable* variable = run_time_union(value);
  if (variable == nullptr)
    return value->as<Nominal>() ? cases_in(evaluator, value->get<Nominal>().inner, depth - 1) : "";
  const Knowledge known(evaluator, *variable);
  const Shape cases = variable->type.shape();
  if (known.payload != nullptr) return with_payload(cases.name(known.case_index), known.payload);
  std::string left;
  for (std::uint32_t index = 0; index < cases.size() && known.ruled_out > 0; ++index) {
    if (known.allows(index)) left.append(left.empty() ? "" : " | ").append(cases.name(index).text());
  }
  return left;
}

/// The arms of a run-time match or switch, which must agree in type.
class Arms {
 public:
  explicit Arms(Evaluator& evaluator) : evaluator_(evaluator) {}

  /// Evaluates the arm for a case of the subjects, given their payloads.
  template <class Continuation>
  void add_case(std::span<Variable* const> subjects, std::uint32_t index, Continuation&& continuation) {
    Builder& builder = evaluator_.builder();
    const Builder::Scope scope = builder.open();
    std::array<Value*, 2> payloads{};
    std::array<Argument, 2> bindings{};
    for (std::size_t side = 0; side < subjects.size(); ++side) {
      payloads[side] = builder.fresh(subjects[side]->type.members()[index]);
      bindings[side] = {builder.atoms_of(payloads[side])};
    }
    for (std::size_t side = 0; side < subjects.size(); ++side)
      builder.assume({subjects[side]->number, index, payloads[side]});
    Value* result = evaluator_.under_branch([&] { return continuation(payloads); });
    add(close_block(evaluator_, scope, result), index, builder.keep(std::span(bindings).first(subjects.size())));
  }

  void add(const Evaluated& arm, std::uint32_t index = Arm::fallback, std::span<const Argument> bindings = {}) {
    if (type_) evaluator_.require_same(type_, arm.type, "the arms of this run-time match have different types");
    type_ = arm.type;
    arms_.push_back({arm.block, index, bindings});
  }

  /// Evaluates a thunk as the fallback.
  void add_fallback(Value* thunk) {
    const Builder::Scope scope = evaluator_.builder().open();
    add(close_block(evaluator_, scope,
                    evaluator_.under_branch([&] { return evaluator_.apply(thunk, evaluator_.heap().unit()); })));
  }

  /// If the fallback only matches the same union again, its arms take its place.
  void absorb_fallback(const Variable& subject) {
    const Block fallback = arms_.back().block;
    const Statement& inner = fallback[0];
    if (fallback.size() != 1 || inner.operation != Operation::match || inner.arguments.size() != 1 ||
        inner.atoms(0)[0].bits != subject.number)
      return;
    arms_.pop_back();
    arms_.insert(arms_.end(), inner.arms.begin(), inner.arms.end());
  }

  Value* emit_match(std::span<Variable* const> subjects) {
    const Type cases = subjects[0]->type;
    if (!type_)
      evaluator_.fail_with_type(ErrorCode::no_pattern_matches, "no case of this union is left to match", cases);
    const auto precedes = [&](const Arm& left, const Arm& right) {
      if (left.case_index == Arm::fallback || right.case_index == Arm::fallback)
        return left.case_index < right.case_index;
      return sorts_before(cases.shape().name(left.case_index), cases.shape().name(right.case_index));
    };
    evaluator_.charge(arms_.size());
    if (!std::ranges::is_sorted(arms_, precedes)) std::ranges::sort(arms_, precedes);
    Builder& builder = evaluator_.builder();
    const Statement match{.operation = Operation::match, .subject = cases, .arms = builder.keep(arms_)};
    return subjects.size() == 1 ? builder.emit(match, {subjects[0]}, type_)
                                : builder.emit(match, {subjects[0], subjects[1]}, type_);
  }

  /// The fallback was added first, and goes last.
  Value* emit_switch(Variable& tag) {
    std::rotate(arms_.begin(), arms_.begin() + 1, arms_.end());
    Statement statement = Statement::of(Builtin::union_untag);
    statement.arms = evaluator_.builder().keep(arms_);
    return evaluator_.builder().emit(statement, {&tag}, type_);
  }

 private:
  Evaluator& evaluator_;
  SmallVector<Arm> arms_;
  Type type_;
};

/// Tests of one run-time union, each the miss of the one before. Each is a match with the next in its fallback, and
/// only the first gathers their arms, so that none is copied twice.
class CaseTests {
 public:
  CaseTests(Evaluator& evaluator, Frame frame, Variable* subject)
      : evaluator_(evaluator), frame_(frame), subject_(subject), known_(evaluator, *subject) {}

  Step test(const lowered::TestCase& node) {
    const auto index = possible_case(node);
    if (!index || (known_.payload != nullptr && known_.case_index != *index)) return Step::go_to(node.test.on_miss);
    if (known_.payload == nullptr) return {match(node, *index)};
    frame_[node.payload] = known_.payload;
    return Step::go_to(node.test.on_match);
  }

 private:
  std::optional<std::size_t> possible_case(const lowered::TestCase& node) const {
    const auto index = subject_->type.shape().find(node.name);
    return index && known_.allows(*index) ? index : std::nullopt;
  }

  Value* match(const lowered::TestCase& node, std::uint32_t index) {
    const std::size_t position = matches_++;
    Arms arms(evaluator_);
    arms.add_case({&subject_, 1}, index, [&](const auto& payloads) {
      frame_[node.payload] = payloads[0];
      return evaluator_.evaluate(node.test.on_match, frame_);
    });
    if (known_.ruled_out + 1 < subject_->type.shape().size()) {
      const Builder::Scope scope = evaluator_.builder().open();
      evaluator_.builder().assume({subject_->number, index, nullptr});
      known_.rule_out(index);
      arms.add(close_term_block(evaluator_, scope, evaluator_.as_term([&] { return miss(node.test); })));
      if (position + 1 == matches_) arms.absorb_fallback(*subject_);
      for (std::size_t inner = 1; position == 0 && inner < matches_; ++inner) arms.absorb_fallback(*subject_);
    }
    return arms.emit_match({&subject_, 1});
  }

  Value* miss(const lowered::Test& missed) {
    const lowered::Code& code = evaluator_.code();
    lowered::TermId next = missed.on_miss;
    while (code.get(next).kind == lowered::TermKind::test_case) {
      const auto& node = code.get<lowered::TestCase>(next);
      if (node.test.subject != missed.subject) break;
      evaluator_.step();
      evaluator_.move_to(node.at);
      if (const auto index = possible_case(node)) return match(node, *index);
      next = node.test.on_miss;
    }
    return evaluator_.evaluate(next, frame_);
  }

  Evaluator& evaluator_;
  Frame frame_;
  Variable* subject_;
  Knowledge known_;
  std::size_t matches_ = 0;
};

[[gnu::noinline]] Step test_run_time_case(Evaluator& evaluator, const lowered::TestCase& node, Frame frame,
                                          Variable* subject) {
  return CaseTests(evaluator, frame, subject).test(node);
}

Type expect_union(const Call& call, Value* value) {
  const Type cases = cases_of(value);
  if (!cases) call.evaluator.fail_expecting("a union", value);
  return cases;
}

Type union_type(const Call& call, std::size_t argument) {
  return call.evaluator.expect(call.evaluator.open(call.type(argument)), Sort::union_of, "a union type");
}

Value* apply_to_case(const Call& call, Value* function, Type cases, std::size_t index, Value* payload) {
  return call.evaluator.apply(function, call.heap.pair(call.heap.symbol(cases.shape().name(index)), payload));
}

std::optional<std::size_t> known_case(Evaluator& evaluator, Value* value, Type cases) {
  if (auto* known = value->as<UnionCase>()) return case_index(cases, known->name());
  const Knowledge known(evaluator, *run_time_union(value));
  return known.payload != nullptr ? std::optional<std::size_t>(known.case_index) : std::nullopt;
}

}  // namespace

std::uint32_t case_index(Type cases, Name name) { return cases.shape().find(name).value_or(Arm::fallback); }

void fail_unmatched(Evaluator& evaluator, Value* subject) {
  constexpr int deepest = 6;
  Diagnostic error{
      ErrorCode::no_pattern_matches, {}, "no pattern matches this value", {}, show_briefly(evaluator.code(), subject)};
  if (const std::string cases = cases_in(evaluator, subject, deepest); !cases.empty())
    error.notes.push_back("the match has no arm for `" + cases + "`");
  evaluator.fail(std::move(error));
}

Step test_case(Evaluator& evaluator, const lowered::TestCase& node, Frame frame) {
  evaluator.move_to(node.at);
  Value* subject = frame[node.test.subject];
  if (Variable* variable = run_time_union(subject)) return test_run_time_case(evaluator, node, frame, variable);
  const auto* known = subject->as<UnionCase>();
  if (known == nullptr || known->name() != node.name) return Step::go_to(node.test.on_miss);
  frame[node.payload] = known->payload();
  return Step::go_to(node.test.on_match);
}

Value* builtin::unbox(const Call& call) {
  Value* function = call.term(1);
  Value* value = call.term(0);
  const Type cases = expect_union(call, value);
  if (auto* known = value->as<UnionCase>()) return call.evaluator.apply(function, known->tagged);

  Variable* subject = run_time_union(value);
  const Knowledge known(call.evaluator, *subject);
  if (known.payload != nullptr) return apply_to_case(call, function, cases, known.case_index, known.payload);
  Arms arms(call.evaluator);
  for (std::uint32_t index = 0; index < cases.shape().size(); ++index) {
    if (!known.allows(index)) continue;
    arms.add_case({&subject, 1}, index,
                  [&](const auto& payloads) { return apply_to_case(call, function, cases, index, payloads[0]); });
  }
  return arms.emit_match({&subject, 1});
}

Value* builtin::unbox_two(const Call& call) {
  Value* on_same = call.term(2);
  Value* on_different = call.term(3);
  const std::array<Value*, 2> sides = call.terms<2>();
  const Type cases = expect_union(call, sides[0]);
  call.evaluator.require_same(cases, expect_union(call, sides[1]), "these two values are of different unions");
  auto* left = sides[0]->as<UnionCase>();
  auto* right = sides[1]->as<UnionCase>();
  if (left != nullptr && right != nullptr && left->name() != right->name())
    return call.evaluator.apply(on_different, call.heap.unit());

  // A side whose case is known brings its own payload; the others take theirs from the match, in order.
  const auto both = [&](std::uint32_t index, const std::array<Value*, 2>& payloads) {
    Value* first = left != nullptr ? left->payload() : payloads[0];
    Value* second = right != nullptr ? right->payload() : payloads[left != nullptr ? 0 : 1];
    return apply_to_case(call, on_same, cases, index, call.heap.pair(first, second));
  };
  const UnionCase* known = left != nullptr ? left : right;
  SmallVector<Variable*> subjects;
  for (Value* side : sides) {
    if (Variable* subject = run_time_union(side)) subjects.push_back(subject);
  }
  if (subjects.empty()) return both(case_index(cases, known->name()), {});

  Arms arms(call.evaluator);
  for (std::uint32_t index = 0; index < cases.shape().size(); ++index) {
    if (known != nullptr && known->name() != cases.shape().name(index)) continue;
    arms.add_case(subjects.view(), index, [&](const auto& payloads) { return both(index, payloads); });
  }
  arms.add_fallback(on_different);
  return arms.emit_match(subjects.view());
}

Value* builtin::union_tag(const Call& call) {
  Value* value = call.term(0);
  const Type cases = expect_union(call, value);
  if (const auto index = known_case(call.evaluator, value, cases))
    return call.heap.i32(static_cast<std::uint32_t>(cases.tag(*index, call.evaluator.program().dialect)));
  return call.emit_shared({run_time_union(value)}, call.types().i32());
}

Value* builtin::union_case_name(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  Value* value = call.term(0);
  constexpr std::string_view takes = R"(a union, and perhaps "exact", "lower", "initial", "snake" or "kebab")";
  std::string_view style = "exact";
  if (auto* both = value->as<Pair>()) {
    if (both->second->as<Pair>() != nullptr) call.fail_malformed(takes);
    style = call.string_literal(both->second).text();
    value = both->first;
  }
  const Type cases = expect_union(call, value);
  const auto text = [&](std::string_view name) {
    const std::optional<std::string> styled = in_style(name, style);
    if (!styled) call.fail_malformed(takes);
    return call.heap.literal(Literal::of_string(evaluator.intern(*styled)));
  };
  const std::size_t count = cases.shape().size();
  if (const auto index = count == 1 ? 0 : known_case(evaluator, value, cases))
    return text(cases.shape().name(*index).text());

  Builder& builder = evaluator.builder();
  SmallVector<Argument> names;
  for (std::size_t index = 0; index < count; ++index) {
    while (names.size() < cases.tag(index, evaluator.program().dialect))
      names.push_back({builder.atoms_of(dyn(evaluator, text("")))});
    names.push_back({builder.atoms_of(dyn(evaluator, text(cases.shape().name(index).text())))});
  }
  const Type string = call.types().primitive(Primitive::string);
  Value* table =
      builder.emit({.operation = Operation::array_literal, .subject = string, .arguments = builder.keep(names)}, {},
                   call.types().array(string));
  Value* tag = builder.emit_shared(Statement::of(Builtin::union_tag), {run_time_union(value)}, call.types().i32());
  return builder.emit(Statement::of(Builtin::array_index), {table, tag}, string);
}

Value* builtin::union_untag(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const Type cases = union_type(call, 0);
  Value* on_case = call.term(2);
  Value* on_other = call.term(3);
  Value* tag = call.term(1);
  evaluator.require_same(call.types().i32(), evaluator.type_of(tag), "the tag of a union must be an i32");
  const auto tag_of = [&](std::size_t position) {
    return static_cast<std::uint32_t>(cases.tag(position, evaluator.program().dialect));
  };
  auto* variable = tag->as<Variable>();
  if (Value* known = variable != nullptr ? evaluator.builder().assumed(call.builtin, *variable) : tag) {
    const Literal index = known->get<LiteralValue>().literal();
    for (std::size_t position = 0; position < cases.shape().size(); ++position) {
      if (tag_of(position) == index.bits) return apply_to_member(evaluator, on_case, cases, position);
    }
    evaluator.fail(ErrorCode::out_of_range,
                   fmt::format("a union of {} cases has no tag {}", cases.shape().size(), index.as_signed()));
  }

  Arms arms(evaluator);
  arms.add_fallback(on_other);
  for (std::uint32_t index = 0; index < cases.shape().size(); ++index) {
    const Builder::Scope scope = evaluator.builder().open();
    evaluator.builder().assume(call.builtin, *variable, call.heap.i32(tag_of(index)));
    arms.add(close_block(evaluator, scope,
                         evaluator.under_branch([&] { return apply_to_member(evaluator, on_case, cases, index); })),
             tag_of(index));
  }
  return arms.emit_switch(*variable);
}

Value* builtin::union_to_record(const Call& call) {
  Value* forall = call.term(1);
  const Type cases = union_type(call, 0);
  return call.evaluator.apply(forall, call.types().record(cases.shape(), cases.members()));
}

}  // namespace hopacsota::core::eval

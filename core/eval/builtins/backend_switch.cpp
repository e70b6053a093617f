// Every arm of a backend switch is evaluated, in order, and all must have one type. Only the current backend's arm
// leaves statements; the others are validated, in place or as bodies of their own.

#include <fmt/core.h>

#include "core/eval/builtins/builtins.h"
#include "core/eval/keys.h"

namespace hopacsota::core::eval {
namespace {

using sched::Expectation;

/// Compares the type of each arm with that of the first. Where one is a body's, the merge does it.
class ArmTypes {
 public:
  explicit ArmTypes(Evaluator& evaluator) : evaluator_(evaluator) {}

  void add(Type type) { add(Expectation::known(type.word())); }
  void add(Expectation type) {
    if (!first_) {
      first_ = type;
    } else if (first_->binding == nullptr && type.binding == nullptr) {
      evaluator_.require_same(Type(first_->answer), Type(type.answer), arm_types_differ);
    } else {
      evaluator_.body().expect_same(*first_, type, site());
    }
  }

  /// One site serves the whole switch.
  sched::Site site() {
    evaluator_.report_steps();
    return site_ != nullptr ? site_ : site_ = evaluator_.site();
  }

 private:
  Evaluator& evaluator_;
  std::optional<Expectation> first_;
  sched::Site site_ = nullptr;
};

template <class Arm>
Type validate_in_place(Evaluator& evaluator, Arm&& arm) {
  Builder& builder = evaluator.builder();
  const bool is_apart = evaluator.program().dialect.numbers_validations_apart;
  const Word next_variable = builder.next_variable();
  if (is_apart) builder.set_next_variable(std::max(next_variable, first_validation_variable));
  const Type type =
      evaluator.heap().temporarily([&] { return builder.discarding([&] { return evaluator.type_of(arm()); }); });
  if (is_apart) builder.set_next_variable(next_variable);
  return type;
}

/// The field that is the current backend's.
Name own_arm(const Evaluator& evaluator, Record& arms) {
  const Name backend = evaluator.backend();
  if (arms.find(backend) != nullptr) return backend;
  for (const BackendFallback& fallback : evaluator.program().dialect.backend_fallbacks) {
    if (fallback.backend != backend.text()) continue;
    if (const Name arm = evaluator.program().name(fallback.arm); arms.find(arm) != nullptr) return arm;
  }
  return backend;
}

Value* chosen_or_fail(const Call& call, Value* chosen) {
  if (chosen != nullptr) return chosen;
  call.evaluator.fail(ErrorCode::absent_backend_arm,
                      fmt::format("this switch has no arm for `{}`", call.evaluator.backend().text()));
}

/// The backend and the term of an arm `"Backend", term`.
std::pair<Name, lowered::TermId> literal_arm(const Call& call, lowered::TermId arm) {
  const lowered::Code& code = call.evaluator.code();
  if (code.get(arm).kind == lowered::TermKind::pair) {
    const auto& pair = code.get<lowered::Pair>(arm);
    if (code.get(pair.first).kind == lowered::TermKind::literal) {
      const Literal backend = code.get<lowered::Constant>(pair.first).value;
      if (backend.type == Primitive::string) return {backend.as_string(), pair.second};
    }
  }
  call.fail_malformed("pairs of a backend's name, as a string literal, and a term");
}

/// A discarded arm runs under the current backend too.
Value* switch_on_pairs(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  ArmTypes types(evaluator);
  Value* chosen = nullptr;
  for (const lowered::TermId argument : call.arguments) {
    const std::pair<Name, lowered::TermId> arm = literal_arm(call, argument);
    if (arm.first == evaluator.backend()) {
      chosen = evaluator.evaluate(arm.second, call.frame);
      types.add(evaluator.type_of(chosen));
    } else {
      types.add(
          validate_in_place(evaluator, [&] { return dyn(evaluator, evaluator.evaluate(arm.second, call.frame)); }));
    }
  }
  return make_dynamic(evaluator, chosen_or_fail(call, chosen), true);
}

/// Forks the thunk as a body, unless it has no key.
[[gnu::noinline]] bool try_fork_validation(Evaluator& evaluator, Name backend, Value* thunk, ArmTypes& types) {
  if (thunk->form != Form::function) return false;
  KeyWriter writer(evaluator, 0, backend);
  if (writer.write({&thunk, 1}, {}) != nullptr) return false;
  types.add(Expectation::of(evaluator.body().fork(evaluator.program().validations, writer.key(), types.site())));
  return true;
}

Value* switch_on_record(const Call& call) {
  if (call.arguments.size() != 1) call.fail_malformed("one record, with a function of `()` for each backend");
  Evaluator& evaluator = call.evaluator;
  auto& arms = evaluator.expect<Record>(call.term(0), "a record with a function of `()` for each backend");
  const Name current = evaluator.backend();
  const Name own = own_arm(evaluator, arms);
  ArmTypes types(evaluator);
  Value* chosen = nullptr;
  for (std::size_t index = 0; index < arms.shape.size(); ++index) {
    const Name backend = arms.shape.name(index);
    Value* thunk = arms.members()[index];
    if (backend == own) {
      chosen = evaluator.apply(thunk, call.heap.unit());
      types.add(evaluator.type_of(chosen));
    } else if (evaluator.program().validation == Validation::in_place ||
               !try_fork_validation(evaluator, backend, thunk, types)) {
      evaluator.set_backend(backend);
      const Type type = validate_in_place(evaluator, [&] { return evaluator.apply(thunk, call.heap.unit()); });
      evaluator.set_backend(current);
      types.add(type);
    }
  }
  return chosen_or_fail(call, chosen);
}

}  // namespace

Value* builtin::backend_switch(const Call& call) {
  return call.evaluator.program().dialect.switch_arms == SwitchArms::literal_pairs ? switch_on_pairs(call)
                                                                                   : switch_on_record(call);
}

Value* builtin::unsafe_backend_switch(const Call& call) {
  auto& arms = call.evaluator.expect<Record>(call.term(0), "a record with a function of `()` for each backend");
  return call.evaluator.apply(chosen_or_fail(call, arms.find(own_arm(call.evaluator, arms))), call.heap.unit());
}

}  // namespace hopacsota::core::eval

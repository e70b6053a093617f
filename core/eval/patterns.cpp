// The steps of a compiled pattern that take more than a glance. Those on unions are in unions.cpp.

#include <fmt/core.h>

#include "core/eval/operations.h"

namespace hopacsota::core::eval {

Literal evaluate_default_literal(Evaluator& evaluator, const lowered::DefaultLiteral& node, Frame frame) {
  const Type type = evaluator.evaluate(node.type, frame);
  if (!type.is(is_number)) evaluator.fail_expecting("a number type for this literal", type);
  const std::optional<Literal> literal = parse_number(node.text.text(), type.primitive());
  if (!literal)
    evaluator.fail(ErrorCode::out_of_range, fmt::format("`{}` is no {}", node.text.text(), spelling(type.primitive())));
  return *literal;
}

Step test_literal(Evaluator& evaluator, const lowered::TestLiteral& node, Frame frame) {
  evaluator.move_to(node.at);
  Value* literal = evaluator.evaluate(node.literal, frame);
  Value* subject = frame[node.test.subject];
  if (evaluator.type_of(literal) != evaluator.type_of(subject)) return Step::go_to(node.test.on_miss);
  return branch(evaluator, compare(evaluator, Builtin::equal, literal, subject), node.test.on_match, node.test.on_miss,
                frame);
}

bool test_record(Evaluator& evaluator, const lowered::TestRecord& node, Frame frame) {
  auto* record = frame[node.test.subject]->as<Record>();
  if (record == nullptr) return false;
  for (const lowered::FieldBinding& binding : evaluator.code()[node.fields]) {
    Value* member = record->find(evaluate_field_name(evaluator, binding.field, frame));
    if (member == nullptr) return false;
    frame[binding.slot] = member;
  }
  return true;
}

bool test_nominal(Evaluator& evaluator, const lowered::TestNominal& node, Frame frame) {
  const Type wanted =
      evaluator.expect(evaluator.evaluate(node.nominal, frame), Sort::nominal, "a nominal at the head of this pattern");
  Value* subject = frame[node.test.subject];
  if (cases_of(subject))
    evaluator.fail_with_value(ErrorCode::wrong_value, "a union is matched by its cases, not as a nominal", subject);
  const auto* nominal = subject->as<Nominal>();
  if (nominal == nullptr || nominal->type.head() != wanted) return false;
  frame[node.inner] = nominal->inner;
  return true;
}

bool test_exists(Evaluator& evaluator, const lowered::TestExists& node, Frame frame) {
  Value* subject = frame[node.test.subject];
  if (subject->form == Form::variable && subject->get<Variable>().type.is(Sort::exists)) {
    evaluator.fail(ErrorCode::compile_time_only,
                   "an existential can be opened only at compile time, and this one is a run-time variable");
  }
  const auto* exists = subject->as<Exists>();
  if (exists == nullptr) return false;
  const auto slots = evaluator.code()[node.types];
  if (slots.size() != exists->types.size()) {
    evaluator.fail_expecting(fmt::format("an existential of {} types", slots.size()), subject);
  }
  for (std::size_t index = 0; index < slots.size(); ++index) frame[slots[index]] = exists->types[index];
  frame[node.value] = exists->inner;
  return true;
}

lowered::TermId choose_typecase_arm(Evaluator& evaluator, const lowered::Typecase& node, Frame frame) {
  evaluator.move_to(node.at);
  const Type subject = evaluator.evaluate(node.subject, frame);
  for (const lowered::TypecaseArm& arm : evaluator.code()[node.arms]) {
    if (evaluator.matches(subject, evaluator.evaluate(arm.pattern, frame), frame, node.is_refinement)) return arm.body;
  }
  evaluator.fail_with_type(ErrorCode::no_pattern_matches, "no arm of this typecase matches the type", subject);
}

}  // namespace hopacsota::core::eval

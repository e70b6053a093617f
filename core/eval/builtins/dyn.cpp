// Moves values from compile time to run time.

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

/// Converts each object once, so a shared literal becomes one variable.
class Converter {
 public:
  Converter(Evaluator& evaluator, bool numbers) : evaluator_(evaluator), numbers_(numbers) {}

  Value* convert(Value* value) {
    switch (value->form) {
      case Form::literal: return convert_literal(value->get<LiteralValue>());
      case Form::function: return convert_closure(evaluator_, value->get<Closure>());
      case Form::union_case: return evaluator_.deeper([&] { return box(value->get<UnionCase>()); });
      case Form::nominal:
        return evaluator_.deeper([&] {
          return evaluator_.heap().nominal(convert_part(value->get<Nominal>().inner), value->get<Nominal>().type);
        });
      case Form::pair:
      case Form::record: return evaluator_.deeper([&] { return convert_members(value); });
      case Form::forall:
      case Form::exists:
      case Form::set:
      case Form::map:
        evaluator_.fail_with_value(ErrorCode::compile_time_only, "this value has no run-time form", value);
      default: return value;
    }
  }

 private:
  Value* convert_part(Value* value) {
    const bool stays =
        value->form <= Form::variable && (value->holds & (numbers_ ? holds_static | holds_number : holds_static)) == 0;
    if (stays) return value;
    if (!may_share_) return convert(value);
    if (Value* converted = converted_.find(value)) return converted;
    Value* converted = convert(value);
    converted_.set(value, converted);
    return converted;
  }

  Value* convert_members(Value* value) {
    may_share_ = true;
    if (auto* pair = value->as<Pair>()) {
      Value* first = convert_part(pair->first);
      return evaluator_.heap().pair(first, convert_part(pair->second));
    }
    auto& record = value->get<Record>();
    return evaluator_.heap().record(record.shape,
                                    [&](std::size_t index) { return convert_part(record.members()[index]); });
  }

  Value* convert_literal(LiteralValue& literal) {
    const Type type = evaluator_.types().primitive(literal.type());
    Builder& builder = evaluator_.builder();
    if (literal.type() == Primitive::string) return builder.emit_shared(Statement::of(Builtin::dyn), {&literal}, type);
    return builder.emit(Statement::of(Builtin::dyn), {&literal}, type);
  }

  Value* box(const UnionCase& known) {
    const Statement statement{
        .operation = Operation::box, .subject = known.cases, .detail = case_index(known.cases, known.name())};
    Value* payload = convert_part(known.payload());
    if (evaluator_.program().dialect.erases_growing_indices) {
      require_same_layout(evaluator_, known.cases.members()[statement.detail], evaluator_.type_of(payload),
                          "at run time, this case of the union holds another type");
    }
    return evaluator_.builder().emit(statement, {payload}, known.type);
  }

  Evaluator& evaluator_;
  bool numbers_;
  /// Nothing can be met twice above the first pair or record.
  bool may_share_ = false;
  IdentityMap converted_;
};

Value* with_form(const Call& call, FunctionForm form) {
  Value* value = call.term(0);
  const lowered::TypeId annotation =
      value->form == Form::function ? value->get<Closure>().lambda->annotation : lowered::TypeId::none;
  if (annotation == lowered::TypeId::none ||
      call.evaluator.code().get(annotation).kind != lowered::TypeKind::function) {
    call.evaluator.fail_expecting("an annotated compile-time function", value);
  }
  Closure* function = call.heap.copy(value->get<Closure>());
  function->variant = static_cast<std::uint8_t>(form);
  return function;
}

}  // namespace

Value* make_dynamic(Evaluator& evaluator, Value* value, bool numbers) {
  if (value->holds == holds_nothing) return value;
  return Converter(evaluator, numbers).convert(value);
}

Value* builtin::dyn(const Call& call) { return make_dynamic(call.evaluator, call.term(0), true); }
Value* builtin::to_fun_ptr(const Call& call) { return with_form(call, FunctionForm::pointer); }
Value* builtin::to_fun_closure(const Call& call) { return with_form(call, FunctionForm::closure); }
Value* builtin::type_to_var(const Call& call) { return call.emit({}, call.type(0)); }

}  // namespace hopacsota::core::eval

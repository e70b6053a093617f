// Evaluates type expressions, and finds the types of values.

#include "core/eval/operations.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

using lowered::PieceKind;

template <class Node>
const Node& as(const lowered::Type& node) {
  return static_cast<const Node&>(node);
}

SmallVector<Type> captured(const lowered::Code& code, lowered::List<lowered::TypeSlot> slots, Frame frame) {
  SmallVector<Type> types;
  for (const lowered::TypeSlot slot : code[slots]) types.push_back(frame[slot]);
  return types;
}

struct TypeMembers {
  SmallVector<Field> fields;
  SmallVector<Type> types;
};

TypeMembers evaluate_members(Evaluator& evaluator, lowered::List<lowered::FieldType> list, Frame frame,
                             bool drops_empty) {
  TypeMembers members;
  for (const lowered::FieldType& field : evaluator.code()[list]) {
    const Type type = evaluator.evaluate(field.type, frame);
    if (drops_empty && type.is(Sort::empty)) continue;
    members.fields.push_back({field.name, field.rank});
    members.types.push_back(type);
  }
  return members;
}

[[gnu::noinline]] Type evaluate_record_type(Evaluator& evaluator, const lowered::RecordType& node, Frame frame) {
  const TypeMembers members = evaluate_members(evaluator, node.fields, frame, false);
  return evaluator.types().record(evaluator.types().shape(members.fields.view()), members.types.view());
}

[[gnu::noinline]] Type evaluate_union(Evaluator& evaluator, const lowered::UnionType& node, Frame frame, Word builder,
                                      Word ordinal) {
  const TypeMembers members = evaluate_members(evaluator, node.cases, frame, true);
  Types& types = evaluator.types();
  return types.union_of(types.shape(members.fields.view()), members.types.view(), node.layout, builder, ordinal);
}

[[gnu::noinline]] Type evaluate_macro_type(Evaluator& evaluator, const lowered::MacroType& node, Frame frame) {
  SmallVector<MacroPart> parts;
  for (const lowered::MacroPiece& piece : evaluator.code()[node.pieces]) {
    Word content = piece.text.word();
    if (piece.kind != PieceKind::text) {
      const Type type = evaluator.evaluate(piece.type, frame);
      content = (piece.kind == PieceKind::type_literal ? evaluator.open_to_literal(type) : type).word();
    }
    parts.push_back({static_cast<Word>(piece.kind), content});
  }
  return evaluator.types().macro(parts.view());
}

[[gnu::noinline]] Type await_type_cell(Evaluator& evaluator, const lowered::TypeJoinPoint& node, Frame frame) {
  SmallVector<Word> key{sched::to_word(&node), evaluator.backend().word(), 0};
  for (const lowered::TypeSlot slot : evaluator.code()[node.captures]) key.push_back(frame[slot].word());
  evaluator.move_to(node.at);
  return Type(evaluator.body().await(evaluator.program().type_cells, key.view(), evaluator.site()).answer);
}

Type evaluate_typecase(Evaluator& evaluator, const lowered::TypeTypecase& node, Frame frame) {
  const Type subject = evaluator.evaluate(node.subject, frame);
  for (const lowered::TypeTypecaseArm& arm : evaluator.code()[node.arms]) {
    if (evaluator.matches(subject, evaluator.evaluate(arm.pattern, frame), frame, true))
      return evaluator.evaluate(arm.body, frame);
  }
  return evaluator.types().empty();
}

Type index_record_type(Evaluator& evaluator, Type record, Type key) {
  const Name name = evaluator.expect(key, Sort::symbol, "a symbol").symbol();
  const auto index = record.shape().find(name);
  if (!index) evaluator.fail_absent(name, record.shape(), show_briefly(evaluator.code(), record));
  return record.members()[*index];
}

bool parts_match(Evaluator& evaluator, Type subject, Type pattern, Frame frame, bool is_refinement) {
  const auto match = [&](Type part, Type part_pattern) {
    return evaluator.matches(part, part_pattern, frame, is_refinement);
  };
  switch (pattern.sort()) {
    case Sort::empty: return false;
    case Sort::pair:
    case Sort::function:
    case Sort::applied: return match(subject.first(), pattern.first()) && match(subject.second(), pattern.second());
    case Sort::array:
    case Sort::layout: return match(subject.inner(), pattern.inner());
    case Sort::type_function:
      return &subject.definition() == &pattern.definition() &&
             std::ranges::equal(subject.captures(), pattern.captures(), match);
    case Sort::macro:
      return std::ranges::equal(subject.parts(), pattern.parts(), [&](const MacroPart& part, const MacroPart& wanted) {
        if (part.kind() != wanted.kind() || part.kind() == PieceKind::type_literal) return false;
        return part.kind() == PieceKind::text ? part.text() == wanted.text() : match(part.type(), wanted.type());
      });
    case Sort::record:
      // The subject may have more fields.
      for (std::size_t index = 0; index < pattern.shape().size(); ++index) {
        const auto fields = subject.shape().fields();
        const auto found = std::ranges::find(fields, pattern.shape().fields()[index]);
        if (found == fields.end() || !match(subject.members()[found - fields.begin()], pattern.members()[index]))
          return false;
      }
      return true;
    default: return subject == pattern;
  }
}

}  // namespace

Type Evaluator::run(const lowered::Type& node, Frame frame) {
  if (node.kind == lowered::TypeKind::primitive) return types().primitive(as<lowered::PrimitiveType>(node).primitive);
  // What `deeper` does, in a form that leaves the usual case a tail call.
  if (fuel_ <= 0 || stack_.is_low()) [[unlikely]] {
    return [](Evaluator & self, const lowered::Type& rare, Frame slots) __attribute__((noinline)) {
      return self.deeper([&] { return self.dispatch(rare, slots); });
    }
    (*this, node, frame);
  }
  --fuel_;
  return dispatch(node, frame);
}

Type Evaluator::dispatch(const lowered::Type& node, Frame frame) {
  using Kind = lowered::TypeKind;
  Types& made = types();
  switch (node.kind) {
    case Kind::unit: return made.unit();
    case Kind::variable: return frame[as<lowered::TypeVariable>(node).slot];
    case Kind::primitive: return made.primitive(as<lowered::PrimitiveType>(node).primitive);
    case Kind::literal: return made.literal(as<lowered::LiteralType>(node).value);
    case Kind::symbol: return made.symbol(as<lowered::SymbolType>(node).name);
    case Kind::nominal: return made.nominal(as<lowered::NominalType>(node).nominal);
    case Kind::exists: return made.exists();
    case Kind::forall: return made.forall();
    case Kind::record: return evaluate_record_type(*this, as<lowered::RecordType>(node), frame);
    case Kind::union_of:
      return evaluate_union(*this, as<lowered::UnionType>(node), frame, union_builder_, unions_built_++);
    case Kind::macro: return evaluate_macro_type(*this, as<lowered::MacroType>(node), frame);
    case Kind::join_point: return await_type_cell(*this, as<lowered::TypeJoinPoint>(node), frame);
    case Kind::typecase: return evaluate_typecase(*this, as<lowered::TypeTypecase>(node), frame);
    case Kind::array: return made.array(evaluate(as<lowered::ArrayType>(node).element, frame));
    case Kind::layout:
      return made.layout(evaluate(as<lowered::LayoutType>(node).inner, frame), as<lowered::LayoutType>(node).layout);
    case Kind::metavariable: {
      // The slot holds the metavariable itself until a match sets it.
      const lowered::TypeSlot slot = as<lowered::Metavariable>(node).slot;
      return frame[slot] = made.metavariable(slot);
    }
    case Kind::pair: {
      const Type first = evaluate(as<lowered::PairType>(node).first, frame);
      return made.pair(first, evaluate(as<lowered::PairType>(node).second, frame));
    }
    case Kind::function: {
      const auto& function = as<lowered::FunctionType>(node);
      const Type domain = evaluate(function.domain, frame);
      return made.function(domain, evaluate(function.range, frame), function.form);
    }
    case Kind::type_function: {
      const auto& function = as<lowered::TypeFunction>(node);
      return made.type_function(function, captured(code_, function.captures, frame).view());
    }
    case Kind::apply: {
      const Type function = evaluate(as<lowered::TypeApply>(node).function, frame);
      const Type argument = evaluate(as<lowered::TypeApply>(node).argument, frame);
      if (function.is_named() || function.is(Sort::metavariable)) return made.applied(function, argument);
      return nested([&] {
        move_to(node.at);
        return function.is(Sort::record) ? index_record_type(*this, function, argument) : apply(function, argument);
      });
    }
    case Kind::of_term:
      ++terms_in_types_;
      return builder_.discarding([&] { return type_of(evaluate(as<lowered::TypeOfTerm>(node).term, frame)); });
  }
  return {};
}

Type Evaluator::apply(Type function, Type argument) {
  const lowered::TypeFunction& definition =
      expect(function, Sort::type_function, "a type that takes an argument").definition();
  const Frame frame = new_frame(definition.frame, {}, function.captures());
  frame.types[function.captures().size()] = argument;
  return evaluate(definition.body, frame);
}

Type Evaluator::open(Type nominal) {
  if (const auto known = opened_.find(nominal); known != opened_.end()) return known->second;
  if (!nominal.is_named()) fail_expecting("a nominal or a union", nominal);
  const Type laid_out = program_.dialect.erases_growing_indices ? with_erased_index(*this, nominal) : nominal;
  Type opened = open_whole(laid_out);
  if (program_.dialect.drops_uninhabited_cases && opened.is(Sort::union_of) &&
      code_[nominal.head().nominal()].is_union && may_lose_cases(*this, opened))
    opened = Type(body_.await(program_.inhabited_cases, std::array{laid_out.word()}, site()).answer);
  opened_.emplace(nominal, opened);
  return opened;
}

Type Evaluator::open_whole(Type nominal) {
  return nested([&] {
    if (nominal.is(Sort::nominal)) return evaluate(code_[nominal.nominal()].body, {});
    return apply(deeper([&] { return open(nominal.first()); }), nominal.second());
  });
}

Type Evaluator::open_to_literal(Type type) {
  for (; type.is_named(); type = open(type)) step();
  if (!type.is(Sort::literal) && !type.is(Sort::symbol))
    fail_expecting("a type that stands for one constant, such as `3` or `.name`", type);
  return type;
}

bool Evaluator::matches(Type subject, Type pattern, Frame frame, bool is_refinement) {
  const Type erased = program_.erased_index;
  if (pattern.is(Sort::metavariable)) {
    Type& bound = frame[pattern.slot()];
    if (bound == pattern) {
      bound = subject;
      return true;
    }
    if (!has_erased_index(*this, bound) && !has_erased_index(*this, subject)) return bound == subject;
    if (!is_refinement) fail_on_erased_index(*this);
    return deeper([&] { return matches(subject, bound, frame, true); });
  }
  if (subject == erased || pattern == erased) {
    if (!is_refinement) fail_on_erased_index(*this);
    if (!pattern.is(Sort::applied) && !pattern.is(Sort::pair)) return true;
    return deeper([&] {
      return matches(erased, pattern.first(), frame, true) && matches(erased, pattern.second(), frame, true);
    });
  }
  if (subject.sort() != pattern.sort() || subject.variant() != pattern.variant()) return false;
  return deeper([&] { return parts_match(*this, subject, pattern, frame, is_refinement); });
}

Type Evaluator::type_of(Value* value) {
  switch (value->form) {
    case Form::unit: return types().unit();
    case Form::literal: return types().primitive(value->get<LiteralValue>().type());
    case Form::type_literal: return types().literal(value->get<LiteralValue>().literal());
    case Form::symbol: return types().symbol(value->get<SymbolValue>().name);
    case Form::variable: return value->get<Variable>().type;
    case Form::nominal: return value->get<Nominal>().type;
    case Form::union_case: return value->get<UnionCase>().type;
    case Form::exists: return types().exists();
    case Form::forall: return types().forall();
    case Form::function: return annotation_of(value->get<Closure>());
    case Form::pair:
    case Form::record: break;
    case Form::draft:
    case Form::set:
    case Form::map: fail(ErrorCode::compile_time_only, "a compile-time set or map has no type");
  }
  Type& known = value->form == Form::pair ? value->get<Pair>().known_type : value->get<Record>().known_type;
  if (known) return known;
  const std::uint64_t terms_before = terms_in_types_;
  const Type type = deeper([&] { return type_of_composite(value); });
  if (terms_in_types_ == terms_before) known = type;
  return type;
}

Type Evaluator::type_of_composite(Value* value) {
  if (auto* pair = value->as<Pair>()) {
    const Type first = type_of(pair->first);
    return types().pair(first, type_of(pair->second));
  }
  auto& record = value->get<Record>();
  SmallVector<Type> members;
  for (Value* member : record.members()) members.push_back(type_of(member));
  return types().record(record.shape, members.view());
}

Type Evaluator::annotation_of(Closure& function) {
  const lowered::Lambda& lambda = *function.lambda;
  if (lambda.annotation == lowered::TypeId::none) {
    fail(ErrorCode::compile_time_only, "a function without an annotation has no type, so it cannot exist at run time");
  }
  const Type type = builder_.isolated([&] {
    return nested(
        [&] { return evaluate(lambda.annotation, new_frame(lambda.frame, function.terms(), function.types())); });
  });
  if (function.forced_form() == FunctionForm::plain) return type;
  return types().function(type.first(), type.second(), function.forced_form());
}

}  // namespace hopacsota::core::eval

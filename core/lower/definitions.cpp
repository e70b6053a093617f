// The closed nodes that globals stand for.

#include <algorithm>

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {
namespace {

using infer::GlobalKind;
using infer::Space;

template <class Elements>
auto view(const Elements& elements) {
  return std::span(elements.data(), elements.size());
}

}  // namespace

// A global is evaluated in the frame of whoever mentions it, so a root with variables is lowered again, as the body of
// a function that is applied on the spot.
TermId Lowering::definition(syntax::TermId body) {
  TermId root = term(body);
  if (frames_.root_needs_frame()) {
    const SpanId at = span(body);
    frames_.open();
    bind_term({});
    const TermId function = close_function(at, term(body), TypeId::none);
    root = add<Apply>(at, function, add<Unit>(at));
  }
  finish();
  return root;
}

TypeId Lowering::named_type(const infer::Global& global) {
  if (global.sort == GlobalKind::module) return module_type(*global.type->module);
  TypeId root = TypeId::none;
  if (global.sort == GlobalKind::builtin_type) {
    root = type(SpanId{}, global.type);
  } else {
    const SpanId at = span(global.definition->name.at);
    const auto body = [&] { return type(global.definition->type); };
    root = below(at, view(names(global.definition->parameters)), &Lowering::close_type_function, body);
    if (frames_.root_needs_frame()) {
      const TypeId function = below(at, std::array<Name, 1>{}, &Lowering::close_type_function, body);
      root = add<TypeApply>(at, function, add<UnitType>(at));
    }
  }
  finish();
  return root;
}

TermId Lowering::prototype(const infer::Global& global, PrototypeId id) {
  const SpanId at = span(global.definition->name.at);
  frames_.open();
  const TypeId selector = add<TypeVariable>(at, bind_type({}));
  const TermId root = close_forall(at, add<Prototype>(at, id, selector));
  finish();
  return root;
}

TermId Lowering::module(const infer::Module& module) {
  Few<Member> members;
  for (const infer::Module::Member& member : module.members()) {
    if (member[Space::term] != nullptr) members.push_back({member.name, context_.term(*member[Space::term])});
  }
  std::sort(members.begin(), members.end(),
            [](const Member& left, const Member& right) { return sorts_before(left.name, right.name); });
  return add<Module>(SpanId{}, list(members));
}

TypeId Lowering::module_type(const infer::Module& module) {
  Few<FieldType> fields;
  for (const infer::Module::Member& member : module.members()) {
    if (member[Space::type] != nullptr) fields.push_back({member.name, 0, context_.type(*member[Space::type])});
  }
  sort(fields);
  for (std::size_t index = 0; index < fields.size(); ++index) fields[index].rank = rank(index);
  return add<RecordType>(SpanId{}, list(fields));
}

Lowering::Few<Name> Lowering::names(syntax::List<syntax::TypeParameterId> parameters) const {
  Few<Name> result;
  for (const syntax::TypeParameterId parameter : (*ast_)[parameters]) result.push_back((*ast_)[parameter].name.name);
  return result;
}

Lowering::Few<Name> Lowering::take_foralls(syntax::TypeId& id) const {
  Few<Name> variables;
  for (; ast_->kind(id) == syntax::TypeKind::forall; id = ast_->get<syntax::ForallType>(id).body) {
    variables.push_back((*ast_)[ast_->get<syntax::ForallType>(id).parameter].name.name);
  }
  return variables;
}

TypeId Lowering::applied_to_parameters(SpanId at, const infer::Nominal& nominal) {
  TypeId result = context_.type(nominal);
  for (const Name name : names(nominal.definition->parameters)) {
    result = add<TypeApply>(at, result, type_variable(at, name));
  }
  return result;
}

TypeId Lowering::nominal_body(const infer::Nominal& nominal) {
  const syntax::Definition& definition = *nominal.definition;
  const SpanId at = span(definition.type);
  const TypeId root = below(at, view(names(definition.parameters)), &Lowering::close_type_function, [&] {
    frames_.open();
    return close_type_join_point(at, nominal.is_union ? union_type(nominal) : type(definition.type));
  });
  finish();
  return root;
}

TypeId Lowering::union_type(const infer::Nominal& nominal) {
  const auto& node = ast_->get<syntax::UnionType>(nominal.definition->type);
  Few<FieldType> cases;
  for (const syntax::UnionCase& each : (*ast_)[node.cases]) {
    cases.push_back({each.name.name, rank(cases.size()),
                     each.generalized ? generalized_case(nominal, each.type) : type(each.type)});
  }
  sort(cases);
  return add<UnionType>(span(nominal.definition->type), list(cases), node.layout);
}

/// The case exists where the union matches its result.
TypeId Lowering::generalized_case(const infer::Nominal& nominal, syntax::TypeId id) {
  const SpanId at = span(id);
  const TypeId subject = applied_to_parameters(at, nominal);
  const Block block(*this);
  Few<Name> variables = take_foralls(id);
  const auto* function = ast_->kind(id) == syntax::TypeKind::function ? &ast_->get<syntax::FunctionType>(id) : nullptr;
  const TypeId pattern =
      type_pattern(std::move(variables), [&] { return type(function != nullptr ? function->range : id); });
  const TypeId payload = function != nullptr ? type(function->domain) : add<UnitType>(at);
  return add<TypeTypecase>(at, subject, list(Few<TypeTypecaseArm>{{pattern, payload}}));
}

TermId Lowering::constructor(const infer::Constructor& constructor) {
  const infer::Nominal& nominal = *constructor.nominal;
  const syntax::UnionCase* union_case = constructor.union_case;
  const SpanId at = span(nominal.definition->at);
  syntax::TypeId payload = union_case != nullptr ? union_case->type : nominal.definition->type;
  syntax::TypeId result = syntax::TypeId::none;
  Few<Name> variables = names(nominal.definition->parameters);
  bool has_payload =
      (union_case != nullptr ? nominal.body->field(constructor.name) : nominal.body)->shape != infer::Shape::unit;
  if (union_case != nullptr && union_case->generalized) {
    variables = take_foralls(payload);
    has_payload = ast_->kind(payload) == syntax::TypeKind::function;
    result = has_payload ? ast_->get<syntax::FunctionType>(payload).range : payload;
    if (has_payload) payload = ast_->get<syntax::FunctionType>(payload).domain;
  }
  const auto made = [&] { return result == syntax::TypeId::none ? applied_to_parameters(at, nominal) : type(result); };
  const auto construct = [&](TermId value) {
    if (union_case != nullptr) value = add<Pair>(at, add<Symbol>(at, constructor.name), value);
    return add<Construct>(at, value, made());
  };
  const TermId root = below(at, view(variables), &Lowering::close_forall, [&] {
    if (!has_payload) return construct(add<Unit>(at));
    frames_.open();
    const TermId body = construct(add<Variable>(at, bind_term({})));
    const TypeId domain = type(payload);
    return close_function(at, body, add<FunctionType>(at, domain, made(), FunctionForm::plain));
  });
  finish();
  return root;
}

}  // namespace hopacsota::core::lowered

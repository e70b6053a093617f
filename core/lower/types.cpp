// Types, both written and inferred.

#include <algorithm>

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {

using infer::Shape;
using SourceType = syntax::TypeKind;

std::uint32_t Lowering::rank(std::size_t position) const {
  return context_.dialect.field_order == FieldOrder::declared ? static_cast<std::uint32_t>(position) : 0;
}

void Lowering::sort(Few<FieldType>& fields) {
  std::sort(fields.begin(), fields.end(), [](const FieldType& left, const FieldType& right) {
    return left.rank != right.rank ? left.rank < right.rank : sorts_before(left.name, right.name);
  });
}

TypeId Lowering::type_variable(SpanId at, Name name) {
  ++type_variables_met_;
  if (metavariables_ != nullptr &&
      std::count(metavariables_->declared.begin(), metavariables_->declared.end(), name) != 0) {
    return metavariable(at, name);
  }
  const Level* level = types_.find(name);
  // Such a variable has escaped from a higher-rank type, and no value has a type that holds it.
  if (level == nullptr || *level == unbound) return add<ForallType>(at);
  return add<TypeVariable>(at, static_cast<TypeSlot>(*level));
}

/// A wildcard has no name.
TypeId Lowering::metavariable(SpanId at, Name name) {
  Few<Bound>& met = metavariables_->met;
  auto found = std::find_if(met.begin(), met.end(), [&](const Bound& each) { return name && each.name == name; });
  if (found == met.end()) found = met.insert(found, {name, frames_.fresh(Sort::type)});
  return add<Metavariable>(at, static_cast<TypeSlot>(found->level));
}

TypeId Lowering::type_pattern(Few<Name> declared, const std::function<TypeId()>& pattern) {
  Metavariables metavariables{std::move(declared)};
  // A node of the pattern sets the slots that the same node elsewhere would read.
  open_types_.clear();
  const TypeId result = with(metavariables_, &metavariables, pattern);
  open_types_.clear();
  for (const Name name : metavariables.declared) types_.bind(name, unbound);
  for (const Bound& each : metavariables.met) {
    if (each.name) types_.bind(each.name, each.level);
  }
  return result;
}

TypeId Lowering::forall_type(SpanId at, Name variable, const std::function<TypeId()>& body) {
  const Block block(*this);
  frames_.open();
  bind_type(variable);
  Metavariables unmatched;
  with(metavariables_, &unmatched, body);
  return close_forall_type(at);
}

/// What the type names, if it is a global or a member of a module.
const infer::Global* Lowering::global_type(syntax::TypeId id) {
  if (ast_->kind(id) == SourceType::variable) return notes_->global(id);
  if (ast_->kind(id) != SourceType::apply) return nullptr;
  const auto& node = ast_->get<syntax::TypeApply>(id);
  if (ast_->kind(node.argument) != SourceType::symbol) return nullptr;
  const infer::Global* outer = context_.stack.deeper([&] { return global_type(node.function); });
  if (outer == nullptr || outer->sort != infer::GlobalKind::module) return nullptr;
  return pick(*outer, infer::Space::type, ast_->get<syntax::SymbolType>(node.argument).name);
}

TypeId Lowering::type(syntax::TypeId id) {
  if (const infer::Global* global = global_type(id)) return context_.type(*global);
  return context_.stack.deeper([&] { return dispatch(id); });
}

TypeId Lowering::dispatch(syntax::TypeId id) {
  const SpanId at = span(id);
  const auto two = [&]<class Node>(Node /*sort*/, syntax::TypeId first, syntax::TypeId second, auto... rest) {
    const TypeId lowered = type(first);
    return add<Node>(at, lowered, type(second), rest...);
  };
  switch (ast_->kind(id)) {
    case SourceType::union_of:
    case SourceType::unit: break;
    case SourceType::wildcard: return metavariable(at, {});
    case SourceType::metavariable: return metavariable(at, ast_->get<syntax::Metavariable>(id).name);
    case SourceType::variable: return type_variable(at, ast_->get<syntax::TypeVariable>(id).name);
    case SourceType::literal: return add<LiteralType>(at, ast_->get<syntax::LiteralType>(id).value);
    case SourceType::symbol: return add<SymbolType>(at, ast_->get<syntax::SymbolType>(id).name);
    case SourceType::exists: return add<ExistsType>(at);
    case SourceType::of_term: return add<TypeOfTerm>(at, bottom_up(ast_->get<syntax::TypeOfTerm>(id).term));
    case SourceType::macro: return add<MacroType>(at, pieces(ast_->get<syntax::MacroType>(id).pieces));
    case SourceType::pair:
      return two(PairType{}, ast_->get<syntax::PairType>(id).first, ast_->get<syntax::PairType>(id).second);
    case SourceType::apply:
      return two(TypeApply{}, ast_->get<syntax::TypeApply>(id).function, ast_->get<syntax::TypeApply>(id).argument);
    case SourceType::function: {
      const auto& node = ast_->get<syntax::FunctionType>(id);
      return two(FunctionType{}, node.domain, node.range, FunctionForm::plain);
    }
    case SourceType::forall: {
      const auto& node = ast_->get<syntax::ForallType>(id);
      return forall_type(at, (*ast_)[node.parameter].name.name, [&] { return type(node.body); });
    }
    case SourceType::record: {
      // The fields are lowered in the order in which they are evaluated; until then each holds its source.
      Few<FieldType> fields;
      for (const syntax::FieldType& field : (*ast_)[ast_->get<syntax::RecordType>(id).fields]) {
        fields.push_back({field.name.name, rank(fields.size()), static_cast<TypeId>(field.type)});
      }
      sort(fields);
      for (FieldType& field : fields) field.type = type(static_cast<syntax::TypeId>(field.type));
      return add<RecordType>(at, list(fields));
    }
  }
  return add<UnitType>(at);
}

/// Inferred types share their parts, and so must the code, or it could be exponentially larger.
TypeId Lowering::type(SpanId at, Inferred inferred) {
  inferred = infer::solution_of(inferred);
  if (inferred->shape == Shape::variable) return type_variable(at, inferred->variable()->spelling);
  if (inferred->shape == Shape::nominal) return context_.type(*inferred->nominal);
  if (const TypeId known = context_.closed_type(inferred); known != TypeId::none) return known;
  if (const auto known = open_types_.find(inferred);
      known != open_types_.end() && known->second.second == frames_.current()) {
    ++type_variables_met_;
    return known->second.first;
  }
  const std::size_t variables_before = type_variables_met_;
  const std::size_t bytes_before = context_.unshared_bytes();
  const TypeId result = context_.stack.deeper([&] { return dispatch(at, inferred); });
  if (type_variables_met_ == variables_before) {
    context_.add_closed_type(inferred, result, bytes_before);
  } else {
    open_types_[inferred] = {result, frames_.current()};
  }
  return result;
}

TypeId Lowering::dispatch(SpanId at, Inferred inferred) {
  const auto part = [&](std::size_t index) { return type(at, inferred->parts[index]); };
  const auto two = [&]<class Node>(Node /*sort*/, auto... rest) {
    const TypeId first = part(0);
    return add<Node>(at, first, part(1), rest...);
  };
  switch (inferred->shape) {
    case Shape::unit: return add<UnitType>(at);
    case Shape::primitive: return add<PrimitiveType>(at, inferred->primitive());
    case Shape::literal: return add<LiteralType>(at, *inferred->literal);
    case Shape::symbol: return add<SymbolType>(at, inferred->name());
    case Shape::pair: return two(PairType{});
    case Shape::function: return two(FunctionType{}, inferred->form());
    case Shape::apply: return two(TypeApply{});
    case Shape::array: return add<ArrayType>(at, part(0));
    case Shape::layout: return add<LayoutType>(at, part(0), inferred->layout());
    case Shape::exists: return add<ExistsType>(at);
    case Shape::module: return module_type(*inferred->module);
    case Shape::forall: return forall_type(at, inferred->parts[0]->variable()->spelling, [&] { return part(1); });
    case Shape::lambda:
      return below(at, {&inferred->parts[0]->variable()->spelling, 1}, &Lowering::close_type_function,
                   [&] { return part(1); });
    case Shape::record: {
      Few<FieldType> fields;
      for (const infer::Field& field : inferred->fields())
        fields.push_back({field.name, field.rank, part(fields.size())});
      if (context_.dialect.field_order == FieldOrder::declared) sort(fields);
      return add<RecordType>(at, list(fields));
    }
    case Shape::macro:
      return add<MacroType>(at, list(inferred->parts, [&](Inferred piece) {
                              if (piece->shape != Shape::text) {
                                return MacroPiece{PieceKind::type, {}, TermId::none, type(at, piece)};
                              }
                              return MacroPiece{PieceKind::text, piece->name(), TermId::none, TypeId::none};
                            }));
    default: return add<ForallType>(at);
  }
}

}  // namespace hopacsota::core::lowered

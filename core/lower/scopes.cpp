// The nodes that start a scope of their own.

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {

TermSlot Lowering::bind_term(Name name) {
  const Level level = frames_.fresh(Sort::term);
  if (name) terms_.bind(name, {level});
  return static_cast<TermSlot>(level);
}

TypeSlot Lowering::bind_type(Name name) {
  const Level level = frames_.fresh(Sort::type);
  if (name) types_.bind(name, level);
  return static_cast<TypeSlot>(level);
}

TermId Lowering::close_function(SpanId at, TermId body, TypeId annotation) {
  return close_lambda(TermKind::function, at, body, annotation);
}

TermId Lowering::close_forall(SpanId at, TermId body) { return close_lambda(TermKind::forall, at, body, TypeId::none); }

Name Lowering::output_name(TermId body) const {
  while (piece_.holds(body) && piece_.get(body).kind == TermKind::annotate) body = piece_.get<Annotate>(body).value;
  if (!piece_.holds(body)) return {};
  if (piece_.get(body).kind == TermKind::join_point) return piece_.get<JoinPoint>(body).output_name;
  return body == last_function_ ? piece_[piece_.get<Function>(body).lambda].output_name : Name();
}

TermId Lowering::close_lambda(TermKind kind, SpanId at, TermId body, TypeId annotation) {
  static_assert(sizeof(Function) == sizeof(Forall), "the two differ only in their kind");
  last_closed_ = frames_.close();
  const auto lambda = static_cast<LambdaId>(piece_.reserve<Lambda>());
  *piece_.edit<Lambda>(static_cast<std::uint32_t>(lambda)) = {
      body, annotation, {}, 0, 0, at, name_, kind == TermKind::function ? output_name(body) : Name()};
  const TermId id = add<Function>(at, lambda, Captures{});
  Function& node = *piece_.edit<Function>(static_cast<std::uint32_t>(id));
  node.kind = kind;
  last_function_ = id;
  frames_.connect(frames_.current(), last_closed_,
                  {{offset_of(&node.captures.terms), offset_of(&node.captures.types)},
                   offset_of(&piece_[lambda].frame),
                   offset_of(&piece_[lambda].captured_terms)});
  return id;
}

TermId Lowering::close_join_point(SpanId at, TermId body, TypeId annotation, const syntax::JoinPoint& source) {
  const ScopeId scope = frames_.close();
  const TermId id = add<JoinPoint>(at, body, annotation, Captures{}, FrameSize{}, source.backend, source.name, name_);
  const auto& node = piece_.get<JoinPoint>(id);
  frames_.connect(frames_.current(), scope,
                  {{offset_of(&node.captures.terms), offset_of(&node.captures.types)}, offset_of(&node.frame)});
  return id;
}

TypeId Lowering::close_type_function(SpanId at, TypeId body) {
  const ScopeId scope = frames_.close();
  const TypeId id = add<TypeFunction>(at, body, List<TypeSlot>{}, FrameSize{});
  const auto& node = piece_.get<TypeFunction>(id);
  frames_.connect(frames_.current(), scope, {{Frames::nowhere, offset_of(&node.captures)}, offset_of(&node.frame)});
  return id;
}

TypeId Lowering::close_type_join_point(SpanId at, TypeId body) {
  const ScopeId scope = frames_.close();
  const TypeId id = add<TypeJoinPoint>(at, body, List<TypeSlot>{}, FrameSize{}, name_);
  const auto& node = piece_.get<TypeJoinPoint>(id);
  frames_.connect(frames_.current(), scope, {{Frames::nowhere, offset_of(&node.captures)}, offset_of(&node.frame)});
  return id;
}

TypeId Lowering::close_forall_type(SpanId at) {
  const ScopeId scope = frames_.close();
  frames_.connect(frames_.current(), scope, {});
  return add<ForallType>(at);
}

/// The function may not have been lowered yet, so `finish` completes the node.
TermId Lowering::mention_recursive(std::uint32_t function) {
  const TermId id = add<Function>(SpanId{}, LambdaId{}, Captures{});
  recursive_mentions_.push_back({id, frames_.current(), function});
  return id;
}

void Lowering::finish() {
  for (const RecursiveMention& mention : recursive_mentions_) {
    const Recursive& function = recursives_[mention.function];
    Function& node = *piece_.edit<Function>(static_cast<std::uint32_t>(mention.node));
    node = piece_.get<Function>(function.node);
    frames_.connect(mention.scope, function.scope,
                    {{offset_of(&node.captures.terms), offset_of(&node.captures.types)}});
  }
  frames_.finish(!recursive_mentions_.empty());
}

}  // namespace hopacsota::core::lowered

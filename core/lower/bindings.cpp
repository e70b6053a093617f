// Bindings of one name. Two long chains of them would take quadratic time, and are lowered so that they do not.
//
// Local functions, each of which calls the one before: a key would hold the whole chain. So what a function far down a
// chain captures is copied to slots right after its own, and a call makes its closure anew from these. Whoever calls it
// then captures the same values in the same order, without the closures around them.
//
// Updates of a record: each would copy all fields. So one whose result is only read by field, or updated in turn, may
// leave a draft in its slot.

#include <algorithm>

#include "core/lower/lowering.h"

namespace hopacsota::core::lowered {

TermId Lowering::binding(SpanId at, Name name, syntax::TermId subject, syntax::TermId body) {
  const syntax::TermKind kind = ast_->kind(subject);
  const bool is_function = kind == syntax::TermKind::function || kind == syntax::TermKind::forall;
  const std::size_t recursions = recursive_mentions_.size();
  const TermId value = with(name_, is_function ? name : name_, [&] { return term(subject); });
  if (value == last_function_) {
    piece_.edit<Lambda>(static_cast<std::uint32_t>(piece_.get<Function>(value).lambda))->output_name =
        piece_.get(value).kind == TermKind::function ? name : Name();
    // What a mention of a recursive function captures is not known yet.
    if (is_function && recursive_mentions_.size() == recursions) return bind_function(at, name, value, body);
  }
  if (kind == syntax::TermKind::record && piece_.get(value).kind == TermKind::record) {
    const auto& node = ast_->get<syntax::Record>(subject);
    if (node.path.size == 1 && node.removals.size == 0)
      return bind_update(at, name, value, (*ast_)[node.path].front(), body);
  }
  const TermSlot slot = bind_term(name);
  return add<Let>(at, slot, value, term(body));
}

const Lowering::LocalFunction* Lowering::function_owning(Level level) const {
  const auto after = std::ranges::upper_bound(functions_, level, {}, &LocalFunction::level);
  if (after == functions_.begin()) return nullptr;
  const LocalFunction& function = after[-1];
  return level - function.level <= function.origins.size() ? &function : nullptr;
}

TermId Lowering::bind_function(SpanId at, Name name, TermId value, syntax::TermId body) {
  // Short of this, a function's captures are as written, which the builtins that list them can tell.
  constexpr std::uint32_t long_chain = 32;
  constexpr std::size_t most_copied = 16;
  LocalFunction function{frames_.fresh(Sort::term), value, last_closed_};
  const auto captured = frames_.captured(function.scope, Sort::term);
  for (const Level level : captured) {
    if (const LocalFunction* owner = function_owning(level))
      function.depth = std::max(function.depth, owner->depth + 1);
  }
  const bool is_unpacked = function.depth >= long_chain && captured.size() <= most_copied;
  Few<Level> sources;
  for (const Level level : captured.first(is_unpacked ? captured.size() : 0)) {
    const LocalFunction* owner = function_owning(level);
    const Level origin = owner == nullptr || owner->level == level ? level : owner->origins[level - owner->level - 1];
    const auto copy = static_cast<Level>(std::ranges::find(function.origins, origin) - function.origins.begin());
    if (copy == function.origins.size()) {
      frames_.fresh(Sort::term);
      function.origins.push_back(origin);
      sources.push_back(level);
    }
    function.captures.push_back(static_cast<TermSlot>(function.level + 1 + copy));
  }

  const Level level = function.level;
  terms_.bind(name, {level, is_unpacked ? LocalTerm::Sort::unpacked : LocalTerm::Sort::plain});
  functions_.push_back(std::move(function));
  TermId next = term(body);
  functions_.pop_back();
  for (std::size_t copy = 0; copy < sources.size(); ++copy) {
    next = add<Let>(at, static_cast<TermSlot>(level + 1 + copy),
                    add<Variable>(at, static_cast<TermSlot>(sources[copy])), next);
  }
  return add<Let>(at, static_cast<TermSlot>(level), value, next);
}

TermId Lowering::remake_function(SpanId at, Level level) {
  const LocalFunction& function = *function_owning(level);
  const Captures captures{list(function.captures), list(frames_.captured(function.scope, Sort::type),
                                                        [](Level type) { return static_cast<TypeSlot>(type); })};
  const TermId id = add<Function>(at, piece_.get<Function>(function.node).lambda, captures);
  piece_.edit<Function>(static_cast<std::uint32_t>(id))->kind = piece_.get(function.node).kind;
  return id;
}

Lowering::LocalUpdate& Lowering::update_at(Level level) {
  return *std::ranges::lower_bound(updates_, level, {}, &LocalUpdate::level);
}

TermId Lowering::bind_update(SpanId at, Name name, TermId value, syntax::TermId base, syntax::TermId body) {
  std::optional<Level> earlier;
  if (ast_->kind(base) == syntax::TermKind::variable && notes_->global(base) == nullptr) {
    const LocalTerm& local = *terms_.find(ast_->get<syntax::Variable>(base).name);
    if (local.sort == LocalTerm::Sort::update) earlier = local.number;
  }
  const Level level = frames_.fresh(Sort::term);
  terms_.bind(name, {level, LocalTerm::Sort::update});
  updates_.push_back({level, frames_.current()});
  const TermId next = term(body);
  const std::uint32_t drafts = updates_.back().is_used_whole ? 0 : updates_.back().drafts_after + 1;
  updates_.pop_back();
  piece_.edit<Record>(static_cast<std::uint32_t>(value))->drafts = drafts;
  if (earlier) update_at(*earlier).drafts_after = std::max(update_at(*earlier).drafts_after, drafts);
  return add<Let>(at, static_cast<TermSlot>(level), value, next);
}

}  // namespace hopacsota::core::lowered

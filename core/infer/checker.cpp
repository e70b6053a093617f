// What every part of the checker uses: errors, names and fresh types.

#include "core/infer/checker.h"

#include <fmt/core.h>

#include "core/infer/show.h"

namespace hopacsota::core::infer {

Checker::Checker(const Rules& rules, Output output, sched::Interner& names, sched::Stack& stack)
    : rules_(rules),
      diagnostics_(output.diagnostics),
      on_progress_(output.on_progress),
      names_(names),
      stack_(stack),
      store_(output.arena, stack, [this] { return more_visits(); }) {}

void Checker::report(Diagnostic diagnostic, Range at) {
  diagnostic.span = ast_->span(at);
  diagnostics_.push_back(std::move(diagnostic));
  unifier_.set_tainted(true);
}

const Type* Checker::report(ErrorCode code, Range at, std::string message, const Type* observed) {
  report({code, {}, std::move(message), {}, observed != nullptr ? show(observed) : ""}, at);
  return store_.error();
}

const Type* Checker::report_not(std::string_view wanted, Range at, const Type* observed) {
  if (observed->shape == Shape::error) {
    unifier_.set_tainted(true);
  } else if (observed->shape != Shape::unknown) {
    report({ErrorCode::wrong_sort_of_type, {}, fmt::format("{} is needed here", wanted), {}, show(observed)}, at);
  } else if (!unifier_.is_tainted()) {
    report(ErrorCode::annotation_needed, at,
           fmt::format("{} is needed here, and the type is not known yet: annotate it", wanted));
  }
  return store_.error();
}

const Type* Checker::report_absent(std::string_view owner, Name member, Range at, const Type* observed) {
  report(ErrorCode::unknown_member, at, fmt::format("{} has no `{}`", owner, member.text()), observed);
  if (observed != nullptr) suggest_field(member, resolve(observed));
  return store_.error();
}

const Type* Checker::report_absent(const Module& module, Space space, Name member, Range at) {
  report_absent("the module", member, at);
  Nearest nearest(member.text());
  module.offer(space, nearest);
  nearest.suggest_in(diagnostics_.back());
  return store_.error();
}

void Checker::suggest_field(Name written, const Type* record) {
  if (record->shape != Shape::record) return;
  Nearest nearest(written.text());
  for (std::size_t index = 0; index < record->parts.size(); ++index) nearest.offer(record->fields()[index].name.text());
  nearest.suggest_in(diagnostics_.back());
}

Meaning Checker::look_up(Space space, syntax::Identifier name) {
  Meaning meaning = scopes_.find(space, name.name);
  if (meaning.local.draft != nullptr) meaning.local.type = type_of(*meaning.local.draft);
  if (meaning.is_bound) return meaning;
  if (space == Space::term) unbound_terms_.push_back(name.name);
  const char* noun = std::array{"term", "type", "constraint"}[static_cast<std::size_t>(space)];
  const std::string message = fmt::format("no {} named `{}` is in scope", noun, name.name.text());
  Diagnostic error{ErrorCode::unbound_name, {}, message};
  // The parser puts this name at the `;` of a literal.
  if (name.name.text() == "array" && name.at.end - name.at.begin == 1) {
    error.notes.emplace_back("an array literal `;[...]` needs a function `array` in scope, such as `inl array x = x`");
  } else {
    Nearest nearest(name.name.text());
    scopes_.offer(space, nearest);
    nearest.suggest_in(error);
  }
  report(std::move(error), name.at);
  return {nullptr, {store_.error()}, false};
}

Meaning Checker::look_up(TermId variable) {
  const Meaning meaning = look_up(Space::term, {ast_->get<syntax::Variable>(variable).name, ast_->range(variable)});
  notes_->entry(variable).global = meaning.global != nullptr ? meaning.global : meaning.local.definition;
  return meaning;
}

Meaning Checker::look_up(TypeId variable) {
  const Meaning meaning = look_up(Space::type, {ast_->get<syntax::TypeVariable>(variable).name, ast_->range(variable)});
  notes_->entry(variable) = meaning.global;
  return meaning;
}

const Module* Checker::find_module(syntax::List<syntax::Identifier> path) {
  const Module* module = nullptr;
  for (const syntax::Identifier& step : (*ast_)[path]) {
    // The first name is never one that a local `open` has brought.
    const Global* global = nullptr;
    for (const Space space : spaces) {
      global = module == nullptr ? scopes_.find_global(space, step.name) : module->find(space, step.name);
      if (global == nullptr || global->sort != GlobalKind::module) {
        report(module == nullptr ? ErrorCode::unbound_name : ErrorCode::unknown_member, step.at,
               fmt::format("there is no module `{}` to open here", step.name.text()));
        Nearest nearest(step.name.text());
        module == nullptr ? scopes_.offer(space, nearest, true) : module->offer(space, nearest, true);
        nearest.suggest_in(diagnostics_.back());
        return nullptr;
      }
    }
    module = global->type->module;
  }
  return module;
}

Name Checker::last_name(TermId path) const {
  if (ast_->kind(path) == syntax::TermKind::apply) path = ast_->get<syntax::Apply>(path).argument;
  if (ast_->kind(path) == syntax::TermKind::variable) return ast_->get<syntax::Variable>(path).name;
  return ast_->kind(path) == syntax::TermKind::symbol ? ast_->get<syntax::Symbol>(path).name : Name();
}

Name Checker::last_name(TypeId path) const {
  if (ast_->kind(path) == syntax::TypeKind::apply) path = ast_->get<syntax::TypeApply>(path).argument;
  if (ast_->kind(path) == syntax::TypeKind::variable) return ast_->get<syntax::TypeVariable>(path).name;
  return ast_->kind(path) == syntax::TypeKind::symbol ? ast_->get<syntax::SymbolType>(path).name : Name();
}

template <class Id>
const Global* Checker::find_member(const Module& module, Id path, Name member, Range at) {
  const Space space = std::is_same_v<Id, TermId> ? Space::term : Space::type;
  const Name name = rules_.dialect->has_index_modules ? last_name(path) : Name();
  const Global* found = pick(module, name, space, member);
  if (found == nullptr) {
    report_absent(module, space, member, at);
    return nullptr;
  }
  const Module* index = found->sort == GlobalKind::module && member != name ? index_of(module, name, space) : nullptr;
  const Global* rival = index != nullptr ? index->find(space, member) : nullptr;
  if (rival == nullptr || rival == found) return found;
  report(ErrorCode::name_clash, at,
         fmt::format("`{1}` is both a module in `{0}` and a member of `{0}.{0}`", name.text(), member.text()));
  return nullptr;
}
template const Global* Checker::find_member(const Module&, TermId, Name, Range);
template const Global* Checker::find_member(const Module&, TypeId, Name, Range);

Note& Checker::note(TermId id) {
  Note*& note = notes_->entry(id).note;
  if (note == nullptr) note = store_.arena().make<Note>();
  return *note;
}

const Type* Checker::fit(Range at, const Type* expected, const Type* observed) {
  if (expected == nullptr) {
    if (observed->shape == Shape::error) unifier_.set_tainted(true);
    return observed;
  }
  if (!unifier_.unify(expected, observed)) report(unifier_.problem(expected, observed), at);
  return expected;
}

TypeList Checker::fresh_for(Types variables) {
  TypeList unknowns;
  for (const Type* variable : variables) unknowns.push_back(fresh(variable->kind, variable->variable()->constraints));
  return unknowns;
}

const Type* Checker::as_shape(Range at, const Type* type, Shape shape, std::size_t count) {
  if (type != nullptr) {
    const Type* known = resolve(type);
    if (known->shape == shape && known->detail == 0) return known;
  }
  TypeList parts;
  while (parts.size() < count) parts.push_back(fresh());
  const Type* made = store_.composite(shape, view(parts));
  fit(at, type, made);
  return made;
}

const Type* Checker::number(Range at, const Type* expected) {
  if (expected != nullptr) {
    const Type* known = resolve(expected);
    if (known->shape == Shape::primitive && is_number(known->primitive())) return known;
  }
  return require_known(at, fit(at, expected, fresh(&star, Constraints::of(BuiltinConstraint::number))));
}

const Type* Checker::require_known(Range at, const Type* type) {
  if (!type->is_ground()) required_.emplace_back(at, type);
  return type;
}

std::uint32_t Checker::rank(std::size_t position) const {
  return rules_.dialect->field_order == FieldOrder::declared ? static_cast<std::uint32_t>(position) : 0;
}

const Type* Checker::made_up_variable(const Kind* kind, Constraints constraints) {
  constexpr std::size_t letters = 26;
  if (made_up_ == made_up_names_.size()) {
    made_up_names_.emplace_back(names_, made_up_ < letters ? std::string{'\'', static_cast<char>('a' + made_up_)}
                                                           : fmt::format("'{}", made_up_));
  }
  return store_.variable(made_up_names_[made_up_++], kind, level_, constraints);
}

}  // namespace hopacsota::core::infer

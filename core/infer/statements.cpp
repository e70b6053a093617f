// The statements of a file, and the names that they add.

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

void Checker::check_file(CheckedFile& file, FileNames names) {
  file_ = &file;
  ast_ = file.ast;
  file_names_ = &names;
  const auto earlier_errors = static_cast<std::ptrdiff_t>(package_.diagnostics.size());
  ambiguous_.clear();
  for (std::span<const syntax::Statement> rest = ast_->statements; !rest.empty();) {
    const Definitions definitions = (*ast_)[rest.front().definitions];
    allow_visits(definitions.front(), definitions.back());
    std::size_t checked = 1;
    try {
      checked = statement(rest);
      finish_statement();
    } catch (const TypesTooLarge&) {
      report(ErrorCode::type_too_large, definitions.front().name.at,
             "the types in this definition grow too large to check: wrap their repeated parts in a nominal");
      define_faulty(rest.front());
    }
    reset_statement();
    rest = rest.subspan(checked);
    if (options_.on_progress) options_.on_progress(std::exchange(nodes_, 0));
  }
  std::stable_sort(package_.diagnostics.begin() + earlier_errors, package_.diagnostics.end(),
                   [](const Diagnostic& left, const Diagnostic& right) { return left.span.begin < right.span.begin; });
  file.main = scopes_.find_global(Space::term, Name(names_, "main"));
  file_names_ = nullptr;
}

/// So that a use of it is no second error.
void Checker::define_faulty(const syntax::Statement& statement) {
  const bool is_alias = statement.kind == syntax::StatementKind::alias;
  if (!is_alias && statement.kind != syntax::StatementKind::term) return;
  const Definition& definition = (*ast_)[statement.definitions].front();
  Global* global = new_global(is_alias ? GlobalKind::alias : GlobalKind::term, definition.name.name, definition);
  global->type = store_.error();
  define(is_alias ? Space::type : Space::term, global);
}

void Checker::allow_visits(const Definition& first, const Definition& last) {
  // Far more than any sound program needs, and little enough to end in a second or so.
  constexpr std::int64_t visits_per_statement = 10'000'000;
  constexpr std::int64_t visits_per_byte = 200;
  // What a statement makes stays, so many that each come near the allowance must not all get it.
  constexpr std::size_t memory_per_byte = 200;
  memory_allowed_ += memory_per_byte * (last.at.end - first.at.begin);
  const bool is_spent = store_.arena().capacity() > memory_allowed_;
  store_.allow((is_spent ? visits_per_statement / 1000 : visits_per_statement) +
               visits_per_byte * (last.at.end - first.at.begin));
}

void Checker::reset_statement() {
  level_ = 0;
  made_up_ = 0;
  required_.clear();
  drafts_.clear();
  unbound_terms_.clear();
  unifier_.forget_equations(0);
  unifier_.set_tainted(false);
}

std::size_t Checker::statement(std::span<const syntax::Statement> statements) {
  using enum syntax::StatementKind;
  const syntax::StatementKind kind = statements.front().kind;
  const Definitions definitions = (*ast_)[statements.front().definitions];
  const Scopes::Block block(scopes_);
  switch (kind) {
    case syntax::StatementKind::term:
      if (options_.infers_recursion && ast_->top_down) return define_inferring_recursion(statements);
      [[fallthrough]];
    case recursive_terms: {
      Group group;
      for (const Definition& definition : definitions) group.push_back(&definition);
      define_terms(group, kind == recursive_terms);
      break;
    }
    case alias: define_alias(definitions.front()); break;
    case nominal:
    case recursive_nominals: define_nominals(definitions); break;
    case prototype: define_prototype(definitions.front()); break;
    case instance: define_instance(definitions.front()); break;
    case syntax::StatementKind::open:
      if (const Module* module = find_module(definitions.front().path)) open_in_file(*module);
  }
  return 1;
}

void Checker::open_in_file(const Module& module) {
  const auto union_of = [](const Global* global) {
    const bool is_case =
        global != nullptr && global->sort == GlobalKind::constructor && as_constructor(global).union_case != nullptr;
    return is_case ? as_constructor(global).nominal : nullptr;
  };
  for (const std::uint32_t position : module.positions(Module::Role::union_case)) {
    if (!options_.dialect->refuses_ambiguities) break;
    const Module::Member& member = module.members()[position];
    const Global* opened = member[Space::term];
    if (union_of(opened) == nullptr) continue;
    const Global* earlier = scopes_.find_global(Space::term, member.name);
    // Opening one more module settles the matter.
    if (std::erase(ambiguous_, earlier) == 0 && union_of(earlier) != nullptr && union_of(earlier) != union_of(opened))
      ambiguous_.push_back(opened);
  }
  make_visible(file_names_->visible, module, [&](Space space, Name name) { return scopes_.find_global(space, name); });
}

/// A number that may be of any type is an `int`, and one that must be a float is a `float`.
void Checker::default_number(const Type* type) {
  type = resolve(type);
  if (type->shape != Shape::unknown || type->unknown()->constraints.prototypes != nullptr) return;
  const auto bit = [](BuiltinConstraint constraint) { return Constraints::of(constraint).builtin; };
  const unsigned all = type->unknown()->constraints.builtin;
  const unsigned numeric = all & ~bit(BuiltinConstraint::ordered);
  if (numeric == bit(BuiltinConstraint::floating)) {
    type->unknown()->solution = store_.primitive(options_.default_float);
  } else if (numeric == bit(BuiltinConstraint::number) || all == bit(BuiltinConstraint::ordered)) {
    type->unknown()->solution = store_.primitive(options_.default_int);
  }
}

void Checker::finish_statement() {
  if (options_.dialect->defaults_numbers) {
    for (const auto& [at, type] : required_) default_number(type);
  }
  for (const auto& [at, type] : required_) {
    if (unifier_.is_tainted()) break;
    if (!unifier_.has_unsolved(type)) continue;
    report({ErrorCode::annotation_needed,
            {},
            "nothing decides the type here: annotate it",
            {},
            {},
            {"only what occurs in the type of a function bound to a name can stay generic"}},
           at);
  }
  required_.clear();
}

const Global* Checker::module_global(Name name, const Module* module) {
  return store_.arena().make<Global>(Global{.sort = GlobalKind::module, .name = name, .type = store_.module(module)});
}

void Checker::include(Module& target, const Module& source, const Earlier& earlier) {
  for (const Module::Member& member : source.members()) include(target, member, earlier);
}

void Checker::make_visible(Module& layer, const Module& source, const Earlier& earlier) {
  // A module that is not copied makes each later search longer.
  constexpr std::size_t most_copied = 256;
  if (source.members().size() <= most_copied) return include(layer, source, earlier);
  layer = Module(&package_.modules.emplace_back(std::move(layer)));
  for (const std::uint32_t position : source.positions(Module::Role::module))
    include(layer, source.members()[position], earlier);
  layer.lay_over(&source);
}

void Checker::include(Module& target, const Module::Member& member, const Earlier& earlier) {
  const auto is_module = [](const Global* global) { return global != nullptr && global->sort == GlobalKind::module; };
  // A module is in all three spaces, and so is the one that it merges into.
  const Global* merged = nullptr;
  for (const Space space : spaces) {
    const Global* global = member[space];
    if (global == nullptr) continue;
    const Global* old = options_.dialect->merges_modules && is_module(global) ? earlier(space, member.name) : nullptr;
    if (is_module(old) && old != global) {
      if (merged == nullptr) {
        Module& both = package_.modules.emplace_back(*old->type->module);
        include(both, *global->type->module, [](Space, Name) { return nullptr; });
        merged = module_global(member.name, &both);
      }
      global = merged;
    }
    if (space == Space::type && is_module(global) && options_.dialect->has_index_modules) {
      const Global* hidden = old != nullptr ? old : target.find(space, member.name);
      if (is_module(hidden)) hidden = hidden->hidden_type;
      if (hidden != nullptr) {
        auto* both = store_.arena().make<Global>(*global);
        both->hidden_type = hidden;
        global = both;
      }
    }
    target.define(space, member.name, global);
  }
}

void Checker::define(Space space, const Global* global, bool is_exported) {
  file_names_->visible.define(space, global->name, global);
  if (is_exported) file_names_->exports.define(space, global->name, global);
  if (space != Space::constraint) file_->globals.push_back(global);
}

bool Checker::define_terms(const Group& definitions, bool is_recursive, bool is_trial) {
  std::vector<syntax::RecursiveBinding> bindings;
  std::vector<Global*> globals;
  for (const Definition* each : definitions) {
    const Definition& definition = *each;
    const Name name = definition.name.name;
    if (std::ranges::find(globals, name, &Global::name) != globals.end()) {
      report(ErrorCode::name_clash, definition.name.at, fmt::format("this block defines `{}` twice", name.text()));
    }
    bindings.push_back({definition.name, definition.term});
    globals.push_back(new_global(GlobalKind::term, name, definition));
    if (ast_->top_down) globals.back()->type = store_.error();
  }
  const auto define_all = [&] {
    for (const Global* global : globals) define(Space::term, global);
  };
  if (is_recursive) define_all();

  if (!ast_->top_down) {
    for (const Definition* definition : definitions) resolve_names(definition->term);
  } else {
    const TypeList types =
        is_recursive ? recursive_bindings(bindings, globals) : TypeList{binding(bindings[0].name, bindings[0].value)};
    if (is_trial && !unbound_terms_.empty()) return false;
    finish_statement();
    // The type of a faulty definition would only cause more errors.
    for (std::size_t index = 0; index < types.size() && !unifier_.is_tainted(); ++index) {
      globals[index]->type = settle(types[index], true);
    }
  }
  if (!is_recursive) define_all();
  return true;
}

void Checker::define_alias(const Definition& definition) {
  const TypeList parameters = declare_all((*ast_)[definition.parameters]);
  Global* alias = new_global(GlobalKind::alias, definition.name.name, definition);
  alias->type = store_.bind(Shape::lambda, view(parameters), type(definition.type, Wildcards::refused));
  define(Space::type, alias);
}

}  // namespace hopacsota::core::infer

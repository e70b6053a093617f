// The statements of a file, and the names that they add.

#include <fmt/core.h>

#include <algorithm>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {

void Checker::check_file(CheckedFile& file, FileNames names) {
  // Far more than any sound program needs, and little enough to end in a second or so.
  constexpr std::int64_t visits_per_statement = 10'000'000;
  constexpr std::int64_t visits_per_byte = 200;
  file_ = &file;
  ast_ = file.ast;
  file_names_ = &names;
  const auto earlier_errors = static_cast<std::ptrdiff_t>(package_.diagnostics.size());
  for (const syntax::Statement& each : ast_->statements) {
    const Definitions definitions = (*ast_)[each.definitions];
    store_.allow(visits_per_statement + visits_per_byte * (definitions.back().at.end - definitions.front().at.begin));
    try {
      statement(each);
      finish_statement();
    } catch (const TypesTooLarge&) {
      report(ErrorCode::type_too_large, definitions.front().name.at,
             "the types in this definition grow too large to check: wrap their repeated parts in a nominal");
    }
    level_ = 0;
    made_up_ = 0;
    required_.clear();
    unifier_.forget_equations(0);
    unifier_.set_tainted(false);
    if (options_.on_progress) options_.on_progress(std::exchange(nodes_, 0));
  }
  std::stable_sort(package_.diagnostics.begin() + earlier_errors, package_.diagnostics.end(),
                   [](const Diagnostic& left, const Diagnostic& right) { return left.span.begin < right.span.begin; });
  file.main = scopes_.find_global(Space::term, Name(names_, "main"));
  file_names_ = nullptr;
}

void Checker::statement(const syntax::Statement& statement) {
  using enum syntax::StatementKind;
  const Definitions definitions = (*ast_)[statement.definitions];
  const Scopes::Block block(scopes_);
  switch (statement.kind) {
    case syntax::StatementKind::term: return define_terms(definitions, false);
    case recursive_terms: return define_terms(definitions, true);
    case alias: return define_alias(definitions.front());
    case nominal:
    case recursive_nominals: return define_nominals(definitions);
    case prototype: return define_prototype(definitions.front());
    case instance: return define_instance(definitions.front());
    case syntax::StatementKind::open:
      if (const Module* module = find_module(definitions.front().path)) {
        include(file_names_->visible, *module,
                [&](Space space, Name name) { return scopes_.find_global(space, name); });
      }
  }
}

void Checker::finish_statement() {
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

void Checker::include(Module& target, const Module& source, const std::function<const Global*(Space, Name)>& earlier) {
  const auto is_module = [](const Global* global) { return global != nullptr && global->sort == GlobalKind::module; };
  for (const Module::Member& member : source.members()) {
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
      target.define(space, member.name, global);
    }
  }
}

void Checker::define(Space space, const Global* global) {
  file_names_->visible.define(space, global->name, global);
  file_names_->exports.define(space, global->name, global);
  if (space != Space::constraint) file_->globals.push_back(global);
}

void Checker::define_terms(Definitions definitions, bool is_recursive) {
  std::vector<syntax::RecursiveBinding> bindings;
  std::vector<Global*> globals;
  for (const Definition& definition : definitions) {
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
    for (const Definition& definition : definitions) resolve_names(definition.term);
  } else {
    const TypeList types =
        is_recursive ? recursive_bindings(bindings, globals) : TypeList{binding(bindings[0].name, bindings[0].value)};
    finish_statement();
    // The type of a faulty definition would only cause more errors.
    for (std::size_t index = 0; index < types.size() && !unifier_.is_tainted(); ++index) {
      globals[index]->type = settle(types[index], true);
    }
  }
  if (!is_recursive) define_all();
}

void Checker::define_alias(const Definition& definition) {
  const TypeList parameters = declare_all((*ast_)[definition.parameters]);
  Global* alias = new_global(GlobalKind::alias, definition.name.name, definition);
  alias->type = store_.bind(Shape::lambda, view(parameters), type(definition.type, Wildcards::refused));
  define(Space::type, alias);
}

}  // namespace hopacsota::core::infer

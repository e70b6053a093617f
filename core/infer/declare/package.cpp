// A package as a whole: the builtin names, the dependencies, and the tree of modules.

#include <algorithm>

#include "core/infer/declare/declarer.h"

namespace hopacsota::core::infer {

Declarer::Declarer(const PackageInput& input, DeclaredPackage& package, sched::Interner& names, sched::Stack& stack)
    : Checker(input.rules, {package.arena, package.diagnostics, input.on_progress}, names, stack),
      input_(input),
      package_(package),
      batcher_(package),
      main_(names, "main") {}

void Declarer::run() {
  package_.rules = input_.rules;
  package_.position = input_.position;
  enter(arena().make<Layer>(nullptr));
  layer_->reserve(Space::type, primitive_count + layout_names.size() + 8, arena());
  layer_->reserve(Space::constraint, builtin_constraint_names.size() + 4, arena());
  define_builtin_types();
  for (std::size_t index = 0; index < builtin_constraint_names.size(); ++index) {
    const auto constraint = static_cast<BuiltinConstraint>(index);
    if (constraint == BuiltinConstraint::ordered && !rules_.dialect->has_later_builtin_names) continue;
    define_builtin(GlobalKind::builtin_constraint, Space::constraint, builtin_constraint_names[index])->constraint =
        constraint;
  }
  for (const Dependency& dependency : input_.dependencies) add_dependency(dependency);
  package_.exports = folder(input_.modules);
  package_.instances = instances_;
  report_progress();
}

void Declarer::introduce(Global& global, GlobalKind sort, Name name, const Definition* definition) {
  global.sort = sort;
  global.package = input_.position;
  global.number = package_.global_count++;
  global.name = name;
  global.definition = definition;
  global.notes = definition != nullptr && sort != GlobalKind::term ? notes_ : nullptr;
}

Global* Declarer::define_builtin(GlobalKind sort, Space space, std::string_view name) {
  Global* global = new_global(sort, Name(names_, name));
  layer_->define(space, global->name, global, moment_, arena());
  ++work_.names;
  return global;
}

void Declarer::define_builtin_types() {
  const auto define = [&](std::string_view name, const Type* type) {
    define_builtin(GlobalKind::builtin_type, Space::type, name)->type = type;
  };
  for (std::size_t index = 0; index < primitive_count; ++index) {
    define(spelling(static_cast<Primitive>(index)), store_.primitive(static_cast<Primitive>(index)));
  }
  constexpr int widths = static_cast<int>(Primitive::u8);
  define("int", store_.primitive(rules_.default_int));
  define("uint", store_.primitive(static_cast<Primitive>(static_cast<int>(rules_.default_int) % widths + widths)));
  define("float", store_.primitive(rules_.default_float));

  const std::array variables = {store_.variable(Name(names_, "a"), &star, 0),
                                store_.variable(Name(names_, "b"), &star, 0)};
  const auto define_function = [&](std::string_view name, Shape shape, std::size_t count, auto detail) {
    const Types parameters = Types(variables).first(count);
    define(name, store_.bind(Shape::lambda, parameters,
                             store_.composite(shape, parameters, static_cast<std::uint8_t>(detail))));
  };
  define_function("array_base", Shape::array, 1, 0);
  const Layout last = rules_.dialect->has_later_builtin_names ? Layout::stack_refs : Layout::stack_mutable;
  for (std::size_t index = 0; index <= static_cast<std::size_t>(last); ++index)
    define_function(layout_names.at(index), Shape::layout, 1, index);
  define_function("fptr", Shape::function, 2, FunctionForm::pointer);
  define_function("closure", Shape::function, 2, FunctionForm::closure);
}

void Declarer::add_dependency(const Dependency& dependency) {
  ++moment_;
  if (dependency.is_included) {
    make_visible(*dependency.package->exports, Merging::never);
  } else {
    make_visible(as_member(dependency.name, dependency.package->exports), Merging::never);
  }
  for (const Nominal* family : dependency.package->erased_families) {
    if (std::ranges::count(package_.erased_families, family) == 0) package_.erased_families.push_back(family);
  }
  instances_.include(dependency.package->instances, arena());
}

Layer* Declarer::enter(Layer* layer) {
  scopes_.stand_at(*layer, last_moment);
  return std::exchange(layer_, layer);
}

const Module* Declarer::file(FileId id) {
  report_progress();
  const ParsedSource parsed = input_.syntax_of(id);
  std::uint32_t count = 0;
  for (const syntax::Ast* part : parsed.parts) count += part->statements.size();
  Layer* outer = enter(arena().make<Layer>(layer_));
  layer_->reserve(Space::term, count, arena());
  exports_ = arena().make<Module>();
  exports_->reserve(count, arena());
  globals_ = {};
  globals_.reserve(count, arena());
  statements_ = 0;
  work_.scanned_terms += batcher_.begin_file(parsed, *layer_);
  for (const syntax::Ast* part : parsed.parts) {
    for (const syntax::Statement& each : part->statements) statement(*part, each);
  }
  batcher_.end_file();
  package_.files.push_back({id, scopes_.find_global(Space::term, main_), globals_.view()});
  enter(outer);
  is_done_ = id == input_.last_file;
  return exports_;
}

/// Each entry sees those before it, in this folder and in the folders around it.
const Module* Declarer::folder(std::span<const package::Module> entries) {
  const auto count = static_cast<std::uint32_t>(entries.size());
  Layer* outer = enter(arena().make<Layer>(layer_));
  auto* exports = arena().make<Module>();
  for (const Space space : spaces) layer_->reserve(space, count, arena());
  exports->reserve(count, arena());
  const auto add = [&](const Module::Member& member) {
    make_visible(member, Merging::with_visible);
    add_to(*exports, member);
  };
  for (auto entry = entries.begin(); entry != entries.end() && !is_done_; ++entry) {
    const Module* module =
        entry->is_folder ? stack_.deeper([&] { return folder(entry->children); }) : file(entry->file);
    ++moment_;
    if (entry->is_included) {
      std::ranges::for_each(module->members(), add);
    } else {
      add(as_member(entry->name, module));
    }
  }
  enter(outer);
  return exports;
}

std::unique_ptr<const DeclaredPackage> declare_package(const PackageInput& input, sched::Interner& names,
                                                       sched::Stack& stack) {
  auto package = std::make_unique<DeclaredPackage>();
  Declarer(input, *package, names, stack).run();
  return package;
}

}  // namespace hopacsota::core::infer

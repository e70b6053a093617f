// A package as a whole: the builtin names, the dependencies, and the tree of modules.

#include <algorithm>

#include "core/infer/checker.h"

namespace hopacsota::core::infer {
namespace {

class PackageWalk {
 public:
  PackageWalk(CheckedPackage& package, const CheckOptions& options, sched::Interner& names, sched::Stack& stack)
      : package_(package), options_(options), names_(names), stack_(stack), checker_(package, options, names, stack) {}

  void run(std::span<const package::Module> modules, std::span<const Dependency> dependencies) {
    define_builtin_types();
    for (std::size_t index = 0; index < builtin_constraint_names.size(); ++index) {
      if (static_cast<BuiltinConstraint>(index) == BuiltinConstraint::ordered &&
          !options_.dialect->has_later_builtin_names)
        continue;
      Global* global = builtin(GlobalKind::builtin_constraint, Space::constraint, builtin_constraint_names[index]);
      global->constraint = static_cast<BuiltinConstraint>(index);
    }
    for (const Dependency& dependency : dependencies) {
      const Module* exports = dependency.package->exports;
      checker_.make_visible(outermost_, dependency.is_included ? *exports : wrapped(dependency.name, exports),
                            [](Space, Name) { return nullptr; });
      for (const Nominal* family : dependency.package->erased_families) {
        if (std::ranges::count(package_.erased_families, family) == 0) package_.erased_families.push_back(family);
      }
      package_.instances.include(dependency.package->instances, package_.arena);
    }
    checker_.scopes().push_layer(&outermost_);
    package_.exports = folder(modules);
  }

 private:
  Global* builtin(GlobalKind sort, Space space, std::string_view name) {
    auto* global = package_.arena.make<Global>(Global{.sort = sort, .name = Name(names_, name)});
    outermost_.define(space, global->name, global);
    return global;
  }

  void define_builtin_types() {
    TypeStore& store = checker_.store();
    const auto define = [&](std::string_view name, const Type* type) {
      builtin(GlobalKind::builtin_type, Space::type, name)->type = type;
    };
    for (std::size_t index = 0; index < primitive_count; ++index) {
      define(spelling(static_cast<Primitive>(index)), store.primitive(static_cast<Primitive>(index)));
    }
    constexpr int widths = static_cast<int>(Primitive::u8);
    define("int", store.primitive(options_.default_int));
    define("uint", store.primitive(static_cast<Primitive>(static_cast<int>(options_.default_int) % widths + widths)));
    define("float", store.primitive(options_.default_float));

    const std::array variables = {store.variable(Name(names_, "a"), &star, 0),
                                  store.variable(Name(names_, "b"), &star, 0)};
    const auto define_function = [&](std::string_view name, Shape shape, std::size_t count, auto detail) {
      const Types parameters = Types(variables).first(count);
      define(name, store.bind(Shape::lambda, parameters,
                              store.composite(shape, parameters, static_cast<std::uint8_t>(detail))));
    };
    define_function("array_base", Shape::array, 1, 0);
    const Layout last = options_.dialect->has_later_builtin_names ? Layout::stack_refs : Layout::stack_mutable;
    for (std::size_t index = 0; index <= static_cast<std::size_t>(last); ++index)
      define_function(layout_names.at(index), Shape::layout, 1, index);
    define_function("fptr", Shape::function, 2, FunctionForm::pointer);
    define_function("closure", Shape::function, 2, FunctionForm::closure);
  }

  /// A module whose one member is the given one.
  Module wrapped(Name name, const Module* module) {
    Module outer;
    const Global* global = checker_.module_global(name, module);
    for (const Space space : spaces) outer.define(space, name, global);
    return outer;
  }

  const Module* file(const syntax::Ast& ast) {
    Module visible;
    Module& exports = package_.modules.emplace_back();
    checker_.scopes().push_layer(&visible);
    checker_.check_file(package_.files.emplace_back(ast), {visible, exports});
    checker_.scopes().pop_layer();
    is_done_ = ast.file == options_.last_file;
    return &exports;
  }

  /// Each entry sees those before it, in this folder and in the folders around it.
  const Module* folder(std::span<const package::Module> entries) {
    Module visible;
    Module& exports = package_.modules.emplace_back();
    Scopes& scopes = checker_.scopes();
    scopes.push_layer(&visible);
    for (auto entry = entries.begin(); entry != entries.end() && !is_done_; ++entry) {
      const Module* module = entry->is_folder ? stack_.deeper([&] { return folder(entry->children); })
                                              : file(options_.syntax_of(entry->file));
      const Module outer = entry->is_included ? Module() : wrapped(entry->name, module);
      const Module& added = entry->is_included ? *module : outer;
      checker_.include(visible, added, [&](Space space, Name name) { return scopes.find_global(space, name); });
      checker_.include(exports, added, [&](Space space, Name name) { return exports.find(space, name); });
    }
    scopes.pop_layer();
    return &exports;
  }

  CheckedPackage& package_;
  const CheckOptions& options_;
  sched::Interner& names_;
  sched::Stack& stack_;
  Checker checker_;
  Module outermost_;
  bool is_done_ = false;
};

}  // namespace

std::shared_ptr<const CheckedPackage> check_package(std::span<const package::Module> modules,
                                                    std::span<const Dependency> dependencies,
                                                    const CheckOptions& options, sched::Interner& names,
                                                    sched::Stack& stack) {
  auto package = std::make_shared<CheckedPackage>();
  PackageWalk(*package, options, names, stack).run(modules, dependencies);
  return package;
}

}  // namespace hopacsota::core::infer

#pragma once

#include "core/infer/checker.h"
#include "core/infer/declare/batcher.h"

namespace hopacsota::core::infer {

/// The one walk through a package. It gives every name its global, checks types and prototypes, and looks at no term
/// but those within types.
class Declarer final : Checker {
 public:
  Declarer(const PackageInput& input, DeclaredPackage& package, sched::Interner& names, sched::Stack& stack);

  void run();

 private:
  const Type* type_of_term(const TermGlobal& /*global*/) override { return nullptr; }
  Usage earlier_usage() override { return {}; }

  sched::Arena& arena() { return package_.arena; }
  template <class Node = Global>
  Node* new_global(GlobalKind sort, Name name, const Definition* definition = nullptr) {
    Node* global = arena().make<Node>();
    introduce(*global, sort, name, definition);
    return global;
  }
  void introduce(Global& global, GlobalKind sort, Name name, const Definition* definition);

  // package.cpp

  Global* define_builtin(GlobalKind sort, Space space, std::string_view name);
  void define_builtin_types();
  void add_dependency(const Dependency& dependency);
  /// Makes a layer the innermost, and returns the one that was.
  Layer* enter(Layer* layer);
  const Module* file(FileId id);
  const Module* folder(std::span<const package::Module> entries);

  // modules.cpp

  /// Whether a module that comes into scope merges with one of its name that is visible.
  enum class Merging : std::uint8_t { never, with_visible };

  /// A module in all three spaces.
  Module::Member as_member(Name name, const Module* module);
  const Global* merged(Name name, const Module& earlier, const Module& later);
  template <class Earlier, class Target>
  void include(const Module::Member& member, const Earlier& earlier, Target target);
  void add_to(Module& exports, const Module::Member& member);
  void make_visible(const Module::Member& member, Merging merging);
  /// The same for all members, without copying them if that is cheaper.
  void make_visible(const Module& module, Merging merging);
  void open_in_file(const Module& module);

  // statements.cpp

  void statement(const syntax::Ast& ast, const syntax::Statement& statement);
  void define(Space space, const Global* global, bool is_exported = true);
  void start_notes(Definitions definitions);
  void declare_terms(syntax::StatementKind kind, Definitions definitions);
  void define_alias(const Definition& definition);

  // nominals.cpp

  void define_nominals(Definitions definitions);
  const Type* union_cases(const Nominal& nominal);
  void check_generalized_case(const Nominal& nominal, const syntax::UnionCase& written, const Type* type);
  void forbid_recursion(const Nominal& nominal, const Type* type, Range at);
  void define_constructors(const Nominal& nominal, bool is_exported);

  // instances.cpp

  void define_prototype(const Definition& definition);
  void declare_instance(const Definition& definition);
  bool instance_fits(const Definition& definition, const Prototype& prototype, const Nominal& nominal);

  // families.cpp

  void note_growing_index(const Nominal& nominal);

  const PackageInput& input_;
  DeclaredPackage& package_;
  Batcher batcher_;
  Name main_;
  Layer* layer_ = nullptr;
  Moment moment_ = 0;
  bool is_done_ = false;

  // Of the current file.
  Module* exports_ = nullptr;
  std::size_t statements_ = 0;
  ArenaList<const Global*> globals_;
};

}  // namespace hopacsota::core::infer

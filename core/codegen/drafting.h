#pragma once

// Which functions a program has, and the bodies that draft them. `sheet.h` says what a draft is.

#include <tsl/robin_map.h>

#include <memory>
#include <vector>

#include "core/base/dialect.h"
#include "core/base/word_hash.h"
#include "core/codegen/output.h"
#include "sched/body.h"

namespace hopacsota::core::codegen {

/// What a backend has while it drafts. It makes no call of the engine, and it never fails.
struct Desk {
  const Dialect& dialect;
  residual::Types& types;
  sched::Stack& stack;
  sched::Arena& lasting;
  Sheet& sheet;
};

/// A backend's way to draft a function.
struct Drafter {
  void (*draft)(const Desk& desk, residual::Callee callee, const residual::Specialization& function);
  /// The condition of a loop is a function apart from the method that it is.
  bool has_conditions;
};

/// Drafts some functions. The key is their `Callee`s.
class DraftsKind final : public sched::Kind<Sheet> {
 public:
  DraftsKind(Drafter drafter, const Dialect& dialect, residual::Types& types, const residual::Specialization& main)
      : Kind("drafts", sched::OnReentry::cycle_if_awaited, sched::stack_grows_by_segments),
        drafter_(drafter),
        dialect_(dialect),
        types_(types),
        main_(main) {}

  /// The limits are on evaluation, and drafts only follow its size.
  bool is_metered() const override { return false; }

  residual::Callee as_drafted(residual::Callee callee) const {
    return callee.role() == residual::Role::condition && !drafter_.has_conditions ? callee.as_method() : callee;
  }
  const residual::Specialization& function_of(sched::Body& body, residual::Callee callee) const {
    return callee.role() == residual::Role::main ? main_ : body.result(callee.label());
  }

  /// Drafts them in the body itself, and returns the steps that this took.
  std::uint64_t draft(sched::Body& body, sched::Words callees, Sheet& sheet) const;

 private:
  void run(sched::Body& body, sched::Words key, sched::Owner<Sheet> owner) const override;

  Drafter drafter_;
  const Dialect& dialect_;
  residual::Types& types_;
  const residual::Specialization& main_;
};

/// The functions that `main` leads to, numbered from 0, which is `main`. Making this starts their drafts.
class Functions {
 public:
  Functions(const DraftsKind& kind, sched::Body& body);

  std::size_t size() const { return functions_.size(); }
  std::size_t index_of(const residual::Statement& call) const {
    return indices_.find(kind_.as_drafted(residual::Callee::of(call)).word)->second;
  }
  const residual::Specialization& operator[](std::size_t index) const { return *functions_[index].code; }
  residual::Callee callee(std::size_t index) const { return {callees_[index]}; }
  /// Waits for it, if it is not ready.
  Draft draft(std::size_t index);

  /// Gives the output what it must keep, and the counts of what was done here.
  void hand_over(Output& output) const;

 private:
  struct Function {
    const residual::Specialization* code;
    std::size_t batch;
  };
  struct Batch {
    std::size_t first;
    const Sheet* sheet = nullptr;
  };

  sched::Words key_of(std::size_t batch) const;

  const DraftsKind& kind_;
  sched::Body& body_;
  tsl::robin_map<sched::Word, std::size_t, WordHash> indices_;
  std::vector<Function> functions_;
  std::vector<sched::Word> callees_;
  std::vector<Batch> batches_;
  /// That of a program which is too small to share out.
  std::shared_ptr<Sheet> own_sheet_;
  std::uint64_t own_steps_ = 0;
};

}  // namespace hopacsota::core::codegen

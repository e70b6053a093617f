// The front end's bodies. Each is keyed by one number, and fills with its diagnostics instead of failing.
#pragma once

#include <memory>
#include <vector>

#include "core/infer/checked.h"
#include "core/pipeline/analysis.h"

namespace hopacsota::core::front {

/// What the bodies read.
struct Input {
  const BuildOptions& options;
  const package::Packages& packages;
  const Sources& sources;
  sched::Interner& names;
};

/// A package's files in the order in which they are checked. The entry is the last of its package's.
std::vector<FileId> files_of(const package::Package& package, FileId entry, sched::Stack& stack);

/// Its key is a `FileId`.
class ParseKind final : public sched::Kind<syntax::Ast> {
 public:
  explicit ParseKind(const Input& input)
      : Kind("parse", sched::OnReentry::cycle_if_awaited, sched::stack_grows_by_segments), input_(input) {}

  void fork(sched::Body& body, FileId file) const;
  const syntax::Ast& await(sched::Body& body, FileId file) const;

 private:
  void run(sched::Body& body, sched::Words key, sched::Owner<syntax::Ast> owner) const override;
  sched::Description describe(sched::Words key) const override;

  const Input& input_;
};

/// Its key is a position in `Packages::all`.
class CheckKind final : public sched::Kind<std::shared_ptr<const infer::CheckedPackage>> {
 public:
  CheckKind(const Input& input, const ParseKind& parse);

  void fork(sched::Body& body, std::size_t package) const;
  const infer::CheckedPackage& await(sched::Body& body, std::size_t package) const;

 private:
  void run(sched::Body& body, sched::Words key,
           sched::Owner<std::shared_ptr<const infer::CheckedPackage>> owner) const override;
  sched::Description describe(sched::Words key) const override;

  const Input& input_;
  const ParseKind& parse_;
  std::vector<std::size_t> precedences_;
};

}  // namespace hopacsota::core::front

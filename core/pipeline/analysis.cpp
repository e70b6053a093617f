#include "core/pipeline/analysis.h"

#include <algorithm>
#include <variant>

#include "core/code/print.h"
#include "core/infer/check.h"
#include "core/lower/lower.h"
#include "core/pipeline/cells.h"
#include "core/syntax/print.h"

namespace hopacsota::core {
namespace {

/// The root body. No other body writes to the analysis.
class AnalysisKind final : public sched::Kind<std::monostate> {
 public:
  AnalysisKind(const front::Input& input, Analysis& analysis)
      : Kind("analysis", sched::OnReentry::cycle_if_awaited, sched::stack_grows_by_segments),
        input_(input),
        analysis_(analysis),
        parse_(input),
        check_(input, parse_) {}

 private:
  void run(sched::Body& body, sched::Words /*key*/, sched::Owner<std::monostate> owner) const override {
    if (input_.options.emit == Emit::syntax) {
      print_syntax(body);
    } else if (const infer::CheckedPackage* package = check(body)) {
      finish(body, *package);
    }
    std::move(owner).fill(0, {});
  }

  void print_syntax(sched::Body& body) const {
    const syntax::Ast& ast = parse_.await(body, input_.packages.entry);
    analysis_.diagnostics = ast.diagnostics;
    if (has_error(ast.diagnostics)) return fail("parse-error", {});
    analysis_.emitted = syntax::print_tree(ast, body.stack());
  }

  /// Returns the entry's package, or none after an error.
  const infer::CheckedPackage* check(sched::Body& body) const {
    const std::size_t count = input_.packages.all.size();
    for (std::size_t index = 0; index < count; ++index) check_.fork(body, index);
    const infer::CheckedPackage* package = nullptr;
    std::vector<Diagnostic> type_errors;
    for (std::size_t index = 0; index < count; ++index) {
      package = &check_.await(body, index);
      for (const infer::CheckedFile& file : package->files) {
        std::ranges::copy(file.ast->diagnostics, std::back_inserter(analysis_.diagnostics));
      }
      std::ranges::copy(package->diagnostics, std::back_inserter(type_errors));
    }
    // What a block with an error defines is missing everywhere, so type errors would be no news.
    if (has_error(analysis_.diagnostics)) {
      fail("parse-error", {});
    } else if (!type_errors.empty()) {
      fail("type-error", std::move(type_errors));
    }
    return analysis_.status == "ok" ? package : nullptr;
  }

  std::vector<const infer::CheckedFile*> entries_of(sched::Body& body, const infer::CheckedPackage& package) const {
    const std::vector<FileId>& files = input_.packages.entries;
    if (files.empty()) return {&package.files.back()};
    std::vector<const infer::CheckedFile*> entries;
    for (const FileId wanted : files) {
      for (std::size_t index = 0; index < input_.packages.all.size(); ++index) {
        for (const infer::CheckedFile& file : check_.await(body, index).files) {
          if (file.ast->file == wanted) entries.push_back(&file);
        }
      }
    }
    return entries;
  }

  void finish(sched::Body& body, const infer::CheckedPackage& package) const {
    const std::vector<const infer::CheckedFile*> entries = entries_of(body, package);
    if (input_.options.emit == Emit::types) {
      analysis_.emitted = infer::print_types(*entries.front());
      return;
    }
    std::vector<const infer::Global*> mains;
    for (const infer::CheckedFile* entry : entries) {
      if (entry->main == nullptr) return refuse_main({entry->ast->file, 0, 0}, "this module does not define `main`");
      if (std::ranges::count(mains, entry->main) == 0) mains.push_back(entry->main);
    }
    lowered::Code& code = analysis_.code;
    code = lowered::lower(*mains[0], package, *input_.options.dialect, input_.names, body.stack(),
                          std::span(mains).subspan(1));
    body.spend(code.spans.size());
    for (std::size_t index = 0; index < mains.size(); ++index) {
      const lowered::Term& main = code.get(index == 0 ? code.main : code.other_mains[index - 1]);
      if (main.kind == lowered::TermKind::forall) return refuse_main(code[main.at], "`main` has a type variable");
      if (main.kind != lowered::TermKind::function) return refuse_main(code[main.at], "`main` is not a function");
    }
    if (input_.options.emit == Emit::lowered) analysis_.emitted = lowered::print(code, body.stack());
  }

  void refuse_main(Span at, std::string message) const {
    Diagnostic error{ErrorCode::unusable_main, at, std::move(message)};
    error.notes = {"a build starts from a function of `()` whose type is fully known, such as `inl main () = 0i32`"};
    fail("peval-error", {error});
  }

  void fail(std::string_view status, std::vector<Diagnostic> errors) const {
    analysis_.status = status;
    std::ranges::move(errors, std::back_inserter(analysis_.diagnostics));
  }

  const front::Input& input_;
  Analysis& analysis_;
  front::ParseKind parse_;
  front::CheckKind check_;
};

}  // namespace

std::shared_ptr<const Analysis> analyze(sched::Engine& engine, const BuildOptions& options) {
  auto analysis = std::make_shared<Analysis>(engine.salt());
  sched::Stack stack;
  const package::Packages packages = package::load(options, analysis->sources, analysis->names, stack);
  if (!packages.errors.empty()) {
    analysis->status = "package-error";
    analysis->diagnostics = packages.errors;
  } else if (options.emit == Emit::packages) {
    analysis->emitted = package::describe(packages, analysis->sources);
  } else if (options.emit == Emit::tokens) {
    syntax::TokenListing listing = syntax::print_tokens(packages.entry, analysis->sources[packages.entry].text,
                                                        *options.dialect, analysis->names, stack);
    analysis->diagnostics = std::move(listing.diagnostics);
    if (has_error(analysis->diagnostics)) {
      analysis->status = "parse-error";
    } else {
      analysis->emitted = std::move(listing.text);
    }
  } else {
    const front::Input input{options, packages, analysis->sources, analysis->names};
    engine.run("analyze", AnalysisKind(input, *analysis));
  }
  return analysis;
}

}  // namespace hopacsota::core

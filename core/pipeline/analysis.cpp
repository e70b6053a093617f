#include "core/pipeline/analysis.h"

#include <algorithm>
#include <deque>

#include "core/code/print.h"
#include "core/lower/linker.h"
#include "core/pipeline/cells.h"
#include "core/syntax/print.h"

namespace hopacsota::core {
namespace {

using SharedAnalysis = std::shared_ptr<const Analysis>;

/// The root body's work: it starts the phases, and decides from their results which errors are shown.
class Analyzer {
 public:
  Analyzer(sched::Body& body, const front::Cells& cells, const BuildOptions& options, Analysis& analysis)
      : body_(body), cells_(cells), options_(options), analysis_(analysis), packages_(cells.packages(body)) {}

  void run() {
    const bool checks = packages_.errors.empty() && !packages_.unlisted_entry && options_.emit >= Emit::types;
    if (checks) start_checking();
    if (!gather_sources()) return;
    if (options_.emit == Emit::packages) {
      analysis_.emitted = package::describe(packages_);
    } else if (options_.emit == Emit::tokens) {
      print_tokens();
    } else if (gather_syntax_errors()) {
      if (!checks) return print_syntax();
      if (gather_type_errors()) finish();
    }
  }

 private:
  void start_checking() {
    for (const package::Package& package : packages_.all) cells_.check_package.fork(body_, package);
    for (const package::Package& package : packages_.all)
      checked_.push_back({cells_.declare.await(body_, package).get(), {}});
  }

  // Each of these three gives false after an error. An error of one sort makes those of the next no news.

  bool gather_sources() {
    std::vector<Diagnostic> errors;
    auto shown = packages_.errors.begin();
    for (const package::File& file : packages_.files) {
      if (file.source != nullptr) {
        analysis_.sources.add(file.source);
        continue;
      }
      const front::ParsedFile& parsed = cells_.parse.await(body_, file);
      tally_.add(front::weight::gathered_result);
      analysis_.sources.add(parsed.read.source);
      std::ranges::copy(parsed.parts, std::back_inserter(trees_));
      if (!parsed.read.error) continue;
      const auto before = packages_.errors.begin() + static_cast<std::ptrdiff_t>(file.errors_before);
      errors.insert(errors.end(), std::exchange(shown, before), before);
      errors.push_back(*parsed.read.error);
    }
    errors.insert(errors.end(), shown, packages_.errors.end());
    if (errors.empty() && packages_.unlisted_entry) errors.push_back(*packages_.unlisted_entry);
    return errors.empty() || fail("package-error", std::move(errors));
  }

  bool gather_syntax_errors() {
    for (const syntax::Ast* tree : trees_)
      std::ranges::copy(tree->diagnostics, std::back_inserter(analysis_.diagnostics));
    return !has_error(analysis_.diagnostics) || fail("parse-error", {});
  }

  bool gather_type_errors() {
    std::vector<Diagnostic> errors;
    for (std::size_t index = 0; index < checked_.size(); ++index) {
      const front::PackageResult& result = cells_.check_package.await(body_, packages_.all[index]);
      checked_[index].batches = result.batches;
      std::ranges::copy(result.diagnostics, std::back_inserter(errors));
    }
    return errors.empty() || fail("type-error", std::move(errors));
  }

  void print_tokens() {
    syntax::TokenListing listing = syntax::print_tokens(packages_.entry, analysis_.sources[packages_.entry].text,
                                                        *options_.dialect, analysis_.names, body_.stack());
    analysis_.diagnostics = std::move(listing.diagnostics);
    if (!has_error(analysis_.diagnostics) || fail("parse-error", {})) analysis_.emitted = std::move(listing.text);
  }

  void print_syntax() {
    for (const syntax::Ast* tree : trees_) analysis_.emitted += syntax::print_tree(*tree, body_.stack());
  }

  std::vector<const infer::DeclaredFile*> entries() const {
    if (packages_.entries.empty()) return {&checked_.back().declared->files.back()};
    std::vector<const infer::DeclaredFile*> files;
    for (const FileId wanted : packages_.entries) {
      for (const lowered::CheckedPackage& package : checked_) {
        for (const infer::DeclaredFile& file : package.declared->files) {
          if (file.file == wanted) files.push_back(&file);
        }
      }
    }
    return files;
  }

  void finish() {
    const std::vector<const infer::DeclaredFile*> files = entries();
    if (options_.emit == Emit::types) {
      analysis_.emitted =
          infer::print_types(*files.front(), [&](const infer::Batch& batch) -> const infer::CheckedBatch& {
            return *checked_[batch.package->position].batches[batch.number];
          });
      return;
    }
    std::vector<const infer::Global*> mains;
    for (const infer::DeclaredFile* entry : files) {
      if (entry->main == nullptr) return refuse_main({entry->file, 0, 0}, "this module does not define `main`");
      if (std::ranges::count(mains, entry->main) == 0) mains.push_back(entry->main);
    }
    const lowered::Code& code = analysis_.code = lower(mains);
    for (std::size_t index = 0; index < mains.size(); ++index) {
      const lowered::Term& main = code.get(index == 0 ? code.main : code.other_mains[index - 1]);
      if (main.kind == lowered::TermKind::forall) return refuse_main(code[main.at], "`main` has a type variable");
      if (main.kind != lowered::TermKind::function) return refuse_main(code[main.at], "`main` is not a function");
    }
    if (options_.emit == Emit::lowered) analysis_.emitted = lowered::print(code, body_.stack());
  }

  lowered::Code lower(std::span<const infer::Global* const> mains) {
    const std::span<std::uint32_t> firsts = body_.lasting().array<std::uint32_t>(checked_.size());
    std::uint32_t globals = 0;
    for (std::size_t index = 0; index < firsts.size(); ++index)
      firsts[index] = std::exchange(globals, globals + checked_[index].declared->global_count);
    lowered::Linker linker(checked_, lowered::Slots(firsts), globals);
    std::vector<lowered::TermId> roots;
    for (const infer::Global* main : mains) roots.push_back(linker.reach(*main));
    const std::size_t bytes = lower_pieces(linker);
    lowered::Code code = std::move(linker).finish();
    tally_.add(bytes * front::weight::linked_kibibyte / 1024);
    code.main = roots.front();
    code.other_mains.assign(roots.begin() + 1, roots.end());
    return code;
  }

  /// Takes results in the order of their forks, so that no schedule changes what goes in a piece. Returns their size.
  std::size_t lower_pieces(lowered::Linker& linker) {
    std::size_t bytes = 0;
    for (std::deque<const lowered::Order*> forked;; forked.pop_front()) {
      while (const lowered::Order* order = linker.next_order(body_.lasting())) {
        tally_.add(order->jobs.size() * front::weight::linked_job);
        cells_.lower.fork(body_, *order);
        forked.push_back(order);
      }
      if (forked.empty()) return bytes;
      const lowered::Lowered& result = cells_.lower.await(body_, *forked.front());
      linker.take(*forked.front(), result);
      tally_.add(result.mentions.size() * front::weight::linked_mention);
      bytes += result.piece.bytes().size();
    }
  }

  void refuse_main(Span at, std::string message) {
    Diagnostic error{ErrorCode::unusable_main, at, std::move(message)};
    error.notes = {"a build starts from a function of `()` whose type is fully known, such as `inl main () = 0i32`"};
    fail("peval-error", {error});
  }

  /// Always false.
  bool fail(std::string_view status, std::vector<Diagnostic> errors) {
    analysis_.status = status;
    std::ranges::move(errors, std::back_inserter(analysis_.diagnostics));
    return false;
  }

  sched::Body& body_;
  const front::Cells& cells_;
  const BuildOptions& options_;
  Analysis& analysis_;
  const package::Packages& packages_;
  front::Tally tally_{body_};
  std::vector<const syntax::Ast*> trees_;
  std::vector<lowered::CheckedPackage> checked_;
};

class AnalysisKind final : public sched::Kind<SharedAnalysis> {
 public:
  AnalysisKind(const BuildOptions& options, std::uint64_t salt)
      : Kind("analysis", sched::OnReentry::cycle_if_awaited, sched::stack_grows_by_segments),
        options_(options),
        names_(std::make_shared<sched::Interner>(salt)),
        cells_(options, *names_) {}

 private:
  void run(sched::Body& body, sched::Words /*key*/, sched::Owner<SharedAnalysis> owner) const override {
    auto analysis = std::make_shared<Analysis>(names_);
    Analyzer(body, cells_, options_, *analysis).run();
    std::move(owner).fill(0, std::move(analysis));
  }

  const BuildOptions& options_;
  std::shared_ptr<sched::Interner> names_;
  front::Cells cells_;
};

}  // namespace

std::shared_ptr<const Analysis> analyze(sched::Engine& engine, const BuildOptions& options) {
  return *engine.run("analyze", AnalysisKind(options, engine.salt())).result;
}

}  // namespace hopacsota::core

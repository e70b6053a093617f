#pragma once

// The front end's bodies. Each fills with its diagnostics instead of failing.
//
//   load      the package files
//   parse     one module: it reads the file, and parses it or forks a `parse-part` for each part of a long one
//   declare   one package's names and types, once its files are parsed and its dependencies are declared
//   package   forks the package's files and then its batches, and gathers their diagnostics
//   check     one batch of terms, which awaits the batches whose terms it mentions
//   lower     one piece of code

#include <memory>
#include <optional>
#include <vector>

#include "core/lower/lower.h"
#include "core/pipeline/steps.h"
#include "core/syntax/parse.h"

namespace hopacsota::core::front {

class Cells;

/// A kind whose key is the address of its subject. That must never change, and last as long as the engine: it lies in
/// the result of a body that has ended, or in `Body::lasting`.
template <class Subject, class Result>
class Phase final : public sched::Kind<Result> {
 public:
  using Compute = Result (Cells::*)(sched::Body&, const Subject&) const;
  using Describe = sched::Description (*)(const Subject&);

  Phase(std::string_view name, const Cells& cells, Compute compute, Describe describe)
      : sched::Kind<Result>(name, sched::OnReentry::cycle_if_awaited, sched::stack_grows_by_segments),
        cells_(cells),
        compute_(compute),
        describe_(describe) {}

  void fork(sched::Body& body, const Subject& subject) const { body.fork(*this, key_of(subject)); }
  const Result& await(sched::Body& body, const Subject& subject) const {
    return body.await_result(*this, key_of(subject));
  }

 private:
  static std::array<sched::Word, 1> key_of(const Subject& subject) { return {sched::to_word(&subject)}; }

  void run(sched::Body& body, sched::Words key, sched::Owner<Result> owner) const override {
    std::move(owner).fill(0, (cells_.*compute_)(body, *sched::from_word<Subject>(key[0])));
  }
  sched::Description describe(sched::Words key) const override { return describe_(*sched::from_word<Subject>(key[0])); }

  const Cells& cells_;
  Compute compute_;
  Describe describe_;
};

struct ParsedFile {
  package::ReadModule read;
  /// None if the build does not need them.
  std::vector<const syntax::Ast*> parts = {};
  /// The one part, unless the file was cut.
  std::unique_ptr<const syntax::Ast> whole = {};
};

struct FilePart {
  const package::File* file;
  /// The whole file.
  std::string_view text;
  syntax::Range range;
  std::size_t line;
};

struct PackageResult {
  /// One for each batch.
  std::vector<const infer::CheckedBatch*> batches;
  /// By file, and in source order within one.
  std::vector<Diagnostic> diagnostics;
};

/// The kinds of one front end.
class Cells {
 public:
  Cells(const BuildOptions& options, sched::Interner& names);

  const package::Packages& packages(sched::Body& body) const { return load.await(body, options_); }

  const Phase<BuildOptions, package::Packages> load;
  const Phase<package::File, ParsedFile> parse;
  const Phase<FilePart, syntax::Ast> parse_part;
  const Phase<package::Package, std::unique_ptr<const infer::DeclaredPackage>> declare;
  const Phase<package::Package, PackageResult> check_package;
  const Phase<infer::Batch, std::unique_ptr<const infer::CheckedBatch>> check;
  const Phase<lowered::Order, lowered::Lowered> lower;

 private:
  package::Packages run_load(sched::Body& body, const BuildOptions& options) const;
  ParsedFile run_parse(sched::Body& body, const package::File& file) const;
  syntax::Ast run_parse_part(sched::Body& body, const FilePart& part) const;
  std::unique_ptr<const infer::DeclaredPackage> run_declare(sched::Body& body, const package::Package& package) const;
  PackageResult run_check_package(sched::Body& body, const package::Package& package) const;
  std::unique_ptr<const infer::CheckedBatch> run_check(sched::Body& body, const infer::Batch& batch) const;
  lowered::Lowered run_lower(sched::Body& body, const lowered::Order& order) const;

  /// None unless the text is long and its parts have no errors.
  std::vector<const syntax::Ast*> parse_in_parts(sched::Body& body, Tally& tally, const package::File& file,
                                                 const SourceFile& source) const;
  syntax::ParseOptions parse_options(const package::File& file, Tally& tally) const;

  const BuildOptions& options_;
  sched::Interner& names_;
};

}  // namespace hopacsota::core::front

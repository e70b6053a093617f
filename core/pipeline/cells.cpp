#include "core/pipeline/cells.h"

#include <fmt/core.h>

#include <algorithm>

namespace hopacsota::core::front {
namespace {

sched::Description describe_load(const BuildOptions& /*options*/) { return {"package files", {}}; }

sched::Description describe_file(const package::File& file) { return {file.path, file.path + ":1:1"}; }

sched::Description describe_part(const FilePart& part) {
  return {part.file->path, fmt::format("{}:{}:1", part.file->path, part.line)};
}

sched::Description describe_package(const package::Package& package) {
  return {package.source->path, package.source->position(0)};
}

sched::Description describe_batch(const infer::Batch& batch) {
  const syntax::Identifier first = batch.tasks.front().definitions.front().name;
  return {std::string(first.name.text()), batch.source->position(first.at.begin)};
}

sched::Description describe_order(const lowered::Order& order) {
  const infer::Global& first = *order.jobs.front().global;
  const bool is_term = first.sort == infer::GlobalKind::term;
  return {std::string(first.name.text()),
          is_term ? infer::as_term(&first).place.batch->source->position(first.definition->name.at.begin) : ""};
}

}  // namespace

Cells::Cells(const BuildOptions& options, sched::Interner& names)
    : load("load", *this, &Cells::run_load, describe_load),
      parse("parse", *this, &Cells::run_parse, describe_file),
      parse_part("parse-part", *this, &Cells::run_parse_part, describe_part),
      declare("declare", *this, &Cells::run_declare, describe_package),
      check_package("package", *this, &Cells::run_check_package, describe_package),
      check("check", *this, &Cells::run_check, describe_batch),
      lower("lower", *this, &Cells::run_lower, describe_order),
      options_(options),
      names_(names) {}

package::Packages Cells::run_load(sched::Body& body, const BuildOptions& options) const {
  package::Packages packages = package::load(options, names_, body.stack());
  Tally(body).add(packages.all.size() * weight::package_file + packages.files.size() * weight::listed_file);
  return packages;
}

syntax::ParseOptions Cells::parse_options(const package::File& file, Tally& tally) const {
  return {.dialect = options_.dialect,
          .top_down = !file.path.ends_with(".spir"),
          .default_int = file.settings.default_int,
          .default_float = file.settings.default_float,
          .star_reads_layouts = file.settings.follows_upstream,
          .on_progress = [&tally](std::size_t tokens) { tally.add(tokens * weight::token); }};
}

ParsedFile Cells::run_parse(sched::Body& body, const package::File& file) const {
  Tally tally(body);
  ParsedFile parsed{package::read_module(file)};
  const std::string& text = parsed.read.source->text;
  tally.add(weight::read_file + text.size() * weight::read_byte + parsed.read.source->line_count() * weight::read_line);
  const bool is_needed = options_.emit == Emit::syntax ? file.is_entry : options_.emit > Emit::syntax && file.is_built;
  if (!is_needed) return parsed;
  parsed.parts = parse_in_parts(body, tally, file, *parsed.read.source);
  if (!parsed.parts.empty()) return parsed;
  parsed.whole =
      std::make_unique<syntax::Ast>(syntax::parse(file.id, text, parse_options(file, tally), names_, body.stack()));
  parsed.parts = {parsed.whole.get()};
  tally.add(weight::parsed_part + text.size() * weight::parsed_byte);
  return parsed;
}

std::vector<const syntax::Ast*> Cells::parse_in_parts(sched::Body& body, Tally& tally, const package::File& file,
                                                      const SourceFile& source) const {
  constexpr std::size_t bytes_per_part = 4096;
  const std::vector<syntax::Range> ranges =
      syntax::parts_of(source.text, bytes_per_part, *options_.dialect, names_, body.stack());
  if (ranges.size() == 1) return {};
  tally.add(source.text.size() * weight::cut_byte);
  // If this body is abandoned, its own text goes, and the parts may still be running.
  const std::string_view text = body.lasting().copy_text(source.text);
  std::vector<const FilePart*> parts;
  for (const syntax::Range range : ranges) {
    parts.push_back(body.lasting().make<FilePart>(&file, text, range, source.locate(range.begin).line));
    parse_part.fork(body, *parts.back());
  }
  std::vector<const syntax::Ast*> trees;
  for (const FilePart* part : parts) {
    trees.push_back(&parse_part.await(body, *part));
    if (has_error(trees.back()->diagnostics)) return {};
  }
  return trees;
}

syntax::Ast Cells::run_parse_part(sched::Body& body, const FilePart& part) const {
  Tally tally(body);
  tally.add(weight::parsed_part + (part.range.end - part.range.begin) * weight::parsed_byte);
  return syntax::parse_part(part.file->id, part.text, part.range, parse_options(*part.file, tally), names_,
                            body.stack());
}

std::unique_ptr<const infer::DeclaredPackage> Cells::run_declare(sched::Body& body,
                                                                 const package::Package& package) const {
  const package::Packages& loaded = packages(body);
  std::vector<infer::Dependency> dependencies;
  dependencies.reserve(package.dependencies.size());
  for (const package::Dependency& each : package.dependencies)
    dependencies.push_back({each.name, each.is_included, declare.await(body, loaded.all[each.package]).get()});
  Tally tally(body);
  tally.add(weight::declared_package);
  const package::Settings& settings = package.settings;
  const infer::PackageInput input{.rules = {options_.dialect, settings.default_int, settings.default_float,
                                            options_.dialect->infers_recursion && !settings.follows_upstream},
                                  .position = static_cast<std::uint32_t>(&package - loaded.all.data()),
                                  .precedence = package.precedence,
                                  .modules = package.modules,
                                  .dependencies = dependencies,
                                  .last_file = loaded.entry,
                                  .syntax_of =
                                      [&](FileId id) {
                                        const ParsedFile& file = parse.await(body, loaded[id]);
                                        tally.add(weight::declared_file);
                                        return infer::ParsedSource{file.read.source.get(), file.parts};
                                      },
                                  .on_progress = [&](const infer::Work& work) { tally.add(work); }};
  return infer::declare_package(input, names_, body.stack());
}

PackageResult Cells::run_check_package(sched::Body& body, const package::Package& package) const {
  // Its walk follows close behind the forks.
  declare.fork(body, package);
  for (const package::File& file : packages(body).modules_of(package)) parse.fork(body, file);
  const infer::DeclaredPackage& declared = *declare.await(body, package);
  for (const infer::Batch* batch : declared.batches) check.fork(body, *batch);
  Tally tally(body);
  PackageResult result{{}, declared.diagnostics};
  result.batches.reserve(declared.batches.size());
  for (const infer::Batch* batch : declared.batches) {
    result.batches.push_back(check.await(body, *batch).get());
    std::ranges::copy(result.batches.back()->diagnostics, std::back_inserter(result.diagnostics));
    tally.add(weight::gathered_result);
  }
  std::ranges::stable_sort(result.diagnostics, {},
                           [](const Diagnostic& each) { return std::pair(each.span.file, each.span.begin); });
  return result;
}

std::unique_ptr<const infer::CheckedBatch> Cells::run_check(sched::Body& body, const infer::Batch& batch) const {
  Tally tally(body);
  tally.add(weight::batch);
  return infer::check_batch(
      batch, [&](const infer::Batch& other) -> const infer::CheckedBatch& { return *check.await(body, other); },
      [&](const infer::Work& work) { tally.add(work); }, names_, body.stack());
}

lowered::Lowered Cells::run_lower(sched::Body& body, const lowered::Order& order) const {
  Tally tally(body);
  tally.add(weight::piece);
  return lowered::lower(order, *options_.dialect, names_, body.stack(),
                        [&](std::size_t bytes) { tally.add(weight::lowered_job + bytes * weight::lowered_byte); });
}

}  // namespace hopacsota::core::front

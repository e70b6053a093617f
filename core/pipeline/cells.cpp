#include "core/pipeline/cells.h"

#include <algorithm>

#include "core/infer/check.h"
#include "core/syntax/parse.h"

namespace hopacsota::core::front {
namespace {

std::function<void(std::size_t)> progress_of(sched::Body& body) {
  return [&body](std::size_t steps) {
    body.spend(steps);
    body.poll();
  };
}

void collect_files(std::span<const package::Module> modules, std::vector<FileId>& files, sched::Stack& stack) {
  for (const package::Module& module : modules) {
    if (module.is_folder) {
      stack.deeper([&] { collect_files(module.children, files, stack); });
    } else {
      files.push_back(module.file);
    }
  }
}

/// The position of each package in a breadth-first walk from the entry's.
std::vector<std::size_t> precedences_of(std::span<const package::Package> packages) {
  std::vector<std::size_t> positions(packages.size(), 0);
  std::vector<std::size_t> walk = {packages.size() - 1};
  for (std::size_t next = 0; next < walk.size(); ++next) {
    for (const package::Dependency& dependency : packages[walk[next]].dependencies) {
      if (positions[dependency.package] != 0) continue;
      positions[dependency.package] = walk.size();
      walk.push_back(dependency.package);
    }
  }
  return positions;
}

sched::Description description_of(const Sources& sources, FileId file) {
  return {sources[file].path, sources.position({file, 0, 0})};
}

}  // namespace

std::vector<FileId> files_of(const package::Package& package, FileId entry, sched::Stack& stack) {
  std::vector<FileId> files;
  collect_files(package.modules, files, stack);
  if (const auto last = std::ranges::find(files, entry); last != files.end()) files.erase(last + 1, files.end());
  return files;
}

void ParseKind::fork(sched::Body& body, FileId file) const {
  body.fork(*this, std::array{static_cast<sched::Word>(file)});
}

const syntax::Ast& ParseKind::await(sched::Body& body, FileId file) const {
  return body.await_result(*this, std::array{static_cast<sched::Word>(file)});
}

void ParseKind::run(sched::Body& body, sched::Words key, sched::Owner<syntax::Ast> owner) const {
  const auto file = static_cast<FileId>(key[0]);
  const SourceFile& source = input_.sources[file];
  const package::Settings& settings = input_.packages.settings.at(file);
  const syntax::ParseOptions options{input_.options.dialect, !source.path.ends_with(".spir"), settings.default_int,
                                     settings.default_float, settings.follows_upstream,       progress_of(body)};
  std::move(owner).fill(0, syntax::parse(file, source.text, options, input_.names, body.stack()));
}

sched::Description ParseKind::describe(sched::Words key) const {
  return description_of(input_.sources, static_cast<FileId>(key[0]));
}

CheckKind::CheckKind(const Input& input, const ParseKind& parse)
    : Kind("check", sched::OnReentry::cycle_if_awaited, sched::stack_grows_by_segments),
      input_(input),
      parse_(parse),
      precedences_(precedences_of(input.packages.all)) {}

void CheckKind::fork(sched::Body& body, std::size_t package) const {
  body.fork(*this, std::array<sched::Word, 1>{package});
}

const infer::CheckedPackage& CheckKind::await(sched::Body& body, std::size_t package) const {
  return *body.await_result(*this, std::array<sched::Word, 1>{package});
}

void CheckKind::run(sched::Body& body, sched::Words key,
                    sched::Owner<std::shared_ptr<const infer::CheckedPackage>> owner) const {
  const package::Package& package = input_.packages.all[key[0]];
  for (const FileId file : files_of(package, input_.packages.entry, body.stack())) parse_.fork(body, file);
  std::vector<infer::Dependency> dependencies;
  dependencies.reserve(package.dependencies.size());
  for (const package::Dependency& each : package.dependencies) {
    dependencies.push_back({each.name, each.is_included, &await(body, each.package)});
  }
  const infer::CheckOptions options{
      .dialect = input_.options.dialect,
      .default_int = package.settings.default_int,
      .default_float = package.settings.default_float,
      .infers_recursion = input_.options.dialect->infers_recursion && !package.settings.follows_upstream,
      .last_file = input_.packages.entry,
      .precedence = precedences_[key[0]],
      .syntax_of = [&](FileId file) -> const syntax::Ast& { return parse_.await(body, file); },
      .on_progress = progress_of(body)};
  std::move(owner).fill(0, infer::check_package(package.modules, dependencies, options, input_.names, body.stack()));
}

sched::Description CheckKind::describe(sched::Words key) const {
  return description_of(input_.sources, input_.packages.all[key[0]].file);
}

}  // namespace hopacsota::core::front

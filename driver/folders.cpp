#include "driver/folders.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/package/package.h"
#include "core/syntax/parse.h"
#include "os/files.h"

namespace hopacsota::driver {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> sources_below(const fs::path& folder) {
  std::vector<std::string> sources;
  try {
    for (fs::recursive_directory_iterator each(folder), end; each != end; ++each) {
      const fs::path& path = each->path();
      if (path.filename().native().starts_with('.')) {
        each.disable_recursion_pending();
      } else if ((path.extension() == ".spi" || path.extension() == ".spir") && each->is_regular_file()) {
        sources.push_back(path.lexically_normal());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw UsageError(fmt::format("cannot read {}: {}", error.path1().empty() ? folder.string() : error.path1().string(),
                                 error.code().message()));
  }
  std::ranges::sort(sources);
  return sources;
}

/// Whether a line starts as a definition of `main` does.
bool seems_to_define_main(std::string_view text) {
  for (std::size_t at = text.find("main"); at != std::string_view::npos; at = text.find("main", at + 1)) {
    std::string start(text.substr(0, at).substr(text.rfind('\n', at) + 1));
    if (start.starts_with(' ') || !start.ends_with(' ') || text.find_first_of(" (~\n", at) != at + 4) continue;
    std::erase(start, ' ');
    for (const char* words : {"inl", "let", "inlrec", "letrec", "andinl", "andlet"}) {
      if (start == words) return true;
    }
  }
  return false;
}

/// A `main` that does not parse counts too, or a mistake in it would take its program out of the gate.
bool defines_main(const core::BuildOptions& options) {
  const std::string read = os::read_file(options.entry);
  if (read.find("main") == std::string::npos) return read.find('\0') != std::string::npos;
  core::Sources sources;
  const core::FileId file = sources.add(options.entry, std::string(os::without_byte_order_mark(read)));
  sched::Interner names(0);
  sched::Stack stack;
  const core::syntax::Ast ast =
      core::syntax::parse(file, sources[file].text,
                          {.dialect = options.dialect, .top_down = options.entry.ends_with(".spi")}, names, stack);
  for (const core::syntax::Statement& statement : ast.statements) {
    using Kind = core::syntax::StatementKind;
    if (statement.kind != Kind::term && statement.kind != Kind::recursive_terms) continue;
    for (const core::syntax::Definition& definition : ast[statement.definitions]) {
      if (definition.name.name.text() == "main") return true;
    }
  }
  return core::has_error(ast.diagnostics) && seems_to_define_main(sources[file].text);
}

bool is_unlisted(const core::BuildOptions& options) {
  sched::Interner names(0);
  sched::Stack stack;
  const core::package::Packages packages = core::package::load(options, names, stack);
  return packages.unlisted_entry && std::ranges::none_of(packages.files, [](const core::package::File& file) {
           return core::package::read_module(file).error.has_value();
         });
}

}  // namespace

bool names_a_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ||
         (fs::path(path).filename() == "package.spiproj" && fs::exists(path, ignored));
}

Mains mains_below(const std::string& path, const Settings& settings) {
  std::error_code ignored;
  Mains mains;
  for (std::string& source :
       sources_below(fs::is_directory(path, ignored) ? fs::path(path) : fs::path(path).parent_path() / ".")) {
    const core::BuildOptions options = settings.options_for(source);
    if (defines_main(options)) (is_unlisted(options) ? mains.unlisted : mains.modules).push_back(std::move(source));
  }
  if (!mains.modules.empty()) return mains;
  throw UsageError(fmt::format("no module below {} defines `main`{}", path,
                               mains.unlisted.empty() ? "" : "; no package.spiproj lists " + mains.unlisted.front()));
}

}  // namespace hopacsota::driver

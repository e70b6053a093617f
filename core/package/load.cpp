#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>

#include "core/diagnostics/nearest.h"
#include "core/package/package_file.h"
#include "core/stdlib/stdlib.h"
#include "os/files.h"

namespace hopacsota::core::package {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view package_file_name = "package.spiproj";
/// The folder that the bundled library appears to be in.
constexpr std::string_view bundled_folder = "<core>";

using os::Read;

Read read_file(const std::string& path) {
  if (path.starts_with(bundled_folder)) {
    const auto files = stdlib::files();
    const auto found =
        std::ranges::find(files, std::string_view(path).substr(bundled_folder.size() + 1), &stdlib::File::path);
    if (found != files.end()) return {std::string(found->text), {}};
  }
  // Opening a pipe could wait for ever.
  std::error_code error;
  if (fs::is_other(path, error)) return {{}, std::make_error_code(std::errc::not_supported)};
  // A span counts bytes in 32 bits.
  Read read = os::try_read_file(path, INT32_MAX);
  read.text.erase(0, read.text.size() - os::without_byte_order_mark(read.text).size());
  return read;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path identity(const fs::path& path) {
  std::error_code ignored;
  return path.native().starts_with(bundled_folder) ? path : fs::weakly_canonical(fs::absolute(path), ignored);
}

/// Package files are shared between systems, so either slash parts their paths.
fs::path folder_in(const fs::path& base, std::string relative) {
  std::ranges::replace(relative, '\\', '/');
  return (base / relative).lexically_normal();
}

/// Offers the packages in a folder, or else its files of this extension.
void offer_from(const fs::path& folder, const fs::path& extension, Nearest& nearest) {
  std::error_code error;
  for (fs::directory_iterator each(folder / ".", error), end; each != end && !error; each.increment(error)) {
    const fs::path& path = each->path();
    if (extension.empty() ? is_file(path / package_file_name) : path.extension() == extension)
      nearest.offer(path.stem().native());
  }
}

class Loader {
 public:
  Loader(const BuildOptions& options, sched::Interner& names, sched::Stack& stack)
      : options_(options), names_(names), stack_(stack), entry_(options.entry) {}

  Packages load() && {
    check_options();
    const std::optional<fs::path> folder = find_entry_package();
    if (folder) load_package(*folder, true);
    if (!result_.errors.empty()) return std::move(result_);
    if (result_.entry == FileId::none) {
      report_unlisted_entry(folder.has_value());
    } else if (!options_.other_entries.empty()) {
      join_other_entries();
    } else {
      for (auto file = result_.files.rbegin(); file->id != result_.entry; ++file) file->is_built = false;
    }
    if (result_.errors.empty() && !result_.all.empty()) give_precedences();
    return std::move(result_);
  }

 private:
  void give_precedences() {
    std::vector<std::size_t> walk = {result_.all.size() - 1};
    for (std::size_t next = 0; next < walk.size(); ++next) {
      for (const Dependency& dependency : result_.all[walk[next]].dependencies) {
        std::size_t& precedence = result_.all[dependency.package].precedence;
        if (precedence != 0) continue;
        precedence = walk.size();
        walk.push_back(dependency.package);
      }
    }
  }

  File& add_file(std::string path) {
    return result_.files.emplace_back(File{.id = static_cast<FileId>(result_.files.size()),
                                           .path = std::move(path),
                                           .errors_before = result_.errors.size()});
  }

  /// Loads their packages too, under one more that has no modules and depends on all.
  void join_other_entries() {
    result_.entries = {std::exchange(result_.entry, FileId::none)};
    for (const std::string& other : options_.other_entries) {
      entry_ = other;
      const std::optional<fs::path> folder = find_entry_package();
      if (folder) load_package(*folder, false);
      const auto file = std::ranges::find_if(result_.files, [&](const File& each) {
        return fs::path(each.path).filename() == entry_.filename() && identity(each.path) == identity(entry_);
      });
      if (file == result_.files.end()) throw UnreadableInput(fmt::format("no package lists {}", other));
      result_.entries.push_back(file->id);
    }
    Package whole = result_.all.back();
    whole.modules.clear();
    whole.module_count = 0;
    whole.dependencies.clear();
    for (std::size_t index = result_.all.size(); index-- > 0;)
      whole.dependencies.emplace_back(Dependency{Name(names_, std::to_string(index)), {}}).package = index;
    result_.all.push_back(std::move(whole));
  }

  void check_options() const {
    if (const Read entry = read_file(entry_); entry.error)
      throw UnreadableInput(fmt::format("cannot read {}: {}", options_.entry, entry.error.message()));
    if (entry_.extension() != ".spi" && entry_.extension() != ".spir")
      throw UnreadableInput(fmt::format("{} is no Spiral module, whose name ends in .spi or .spir", options_.entry));
    if (!options_.core_directory.empty() && !is_file(fs::path(options_.core_directory) / package_file_name)) {
      throw UnreadableInput(fmt::format("--core: there is no {} in {}", package_file_name, options_.core_directory));
    }
    for (const std::string& folder : options_.package_directories) {
      if (std::error_code ignored; !fs::is_directory(folder, ignored))
        throw UnreadableInput(fmt::format("--package-dir: there is no folder {}", folder));
    }
  }

  std::optional<fs::path> find_entry_package() const {
    for (fs::path folder = folder_in(entry_.parent_path(), ".");; folder = folder_in(folder, "..")) {
      if (is_file(folder / package_file_name)) return folder;
      if (!fs::absolute(folder).lexically_normal().has_relative_path()) return std::nullopt;
    }
  }

  void report_unlisted_entry(bool has_package) {
    Diagnostic error{ErrorCode::entry_not_listed,
                     {},
                     fmt::format("there is no {} beside or above {}", package_file_name, options_.entry)};
    if (has_package) {
      error.span = {result_.all.back().file};
      error.message = fmt::format("this package file does not list {}", options_.entry);
    }
    const std::string listed = entry_.stem().string() + (entry_.extension() == ".spir" ? "*" : "");
    error.notes.push_back(
        fmt::format("a module is listed as in `modules: {}`; `packages: |core-` adds the core library", listed));
    result_.unlisted_entry = std::move(error);
  }

  /// Gives its position, which means nothing once there is an error.
  std::size_t load_package(const fs::path& folder, bool has_entry) {
    const std::string_view name = folder == bundled_folder ? options_.dialect->core_package_file : package_file_name;
    const fs::path path = (folder / name).lexically_normal();
    const auto [known, is_new] = positions_.try_emplace(identity(path), loading);
    if (!is_new) return known->second;
    Read read = read_file(path);
    if (read.error) throw UnreadableInput(fmt::format("cannot read {}: {}", path.string(), read.error.message()));
    File& file = add_file(path);
    file.source = std::make_shared<const SourceFile>(path, std::move(read.text));
    PackageFile parsed =
        parse_package_file(file.id, file.source->text, options_, names_, result_.errors).value_or(PackageFile());
    parsed.package.source = file.source.get();
    for (Dependency& dependency : parsed.package.dependencies)
      load_dependency(dependency, dependency.path.empty() ? folder_in(folder, parsed.package_directory) : folder);
    parsed.package.first_module = result_.files.size();
    list_modules(parsed.package.modules, folder_in(folder, parsed.module_directory), has_entry,
                 parsed.package.settings);
    parsed.package.module_count = result_.files.size() - parsed.package.first_module;
    result_.all.push_back(std::move(parsed.package));
    return known->second = result_.all.size() - 1;
  }

  /// The folders to look in, in order.
  std::vector<fs::path> candidates(const Dependency& dependency, const fs::path& package_directory) const {
    const std::string name(dependency.name.text());
    if (!dependency.path.empty()) return {folder_in(package_directory, dependency.path)};
    std::vector<fs::path> folders;
    if (!dependency.is_bundled) {
      folders.push_back(folder_in(package_directory, name));
    } else if (!options_.core_directory.empty()) {
      folders.push_back(folder_in(options_.core_directory, name == "core" ? "." : "../" + name));
    }
    for (const std::string& folder : options_.package_directories) folders.push_back(folder_in(folder, name));
    return folders;
  }

  void load_dependency(Dependency& dependency, const fs::path& package_directory) {
    fs::path folder = bundled_folder;
    if (!dependency.is_bundled || dependency.name.text() != "core" || !options_.core_directory.empty()) {
      const std::vector<fs::path> folders = candidates(dependency, package_directory);
      const auto found =
          std::ranges::find_if(folders, [](const fs::path& each) { return is_file(each / package_file_name); });
      if (found == folders.end()) return report_absent(dependency, folders);
      folder = *found;
    }
    dependency.package = stack_.deeper([&] { return load_package(folder, false); });
    if (dependency.package == loading) {
      result_.errors.push_back(
          {ErrorCode::package_cycle, dependency.at,
           fmt::format("`{}` depends on this package, so this package cannot depend on it", dependency.name.text())});
    }
  }

  void report_absent(const Dependency& dependency, std::span<const fs::path> folders) {
    Diagnostic error{ErrorCode::absent_package, dependency.at,
                     fmt::format("the package `{}` cannot be found", dependency.name.text())};
    if (dependency.is_bundled) error.notes.emplace_back("only `|core` comes with the compiler");
    for (const fs::path& folder : folders) error.notes.push_back("looked for " + (folder / package_file_name).string());
    error.notes.emplace_back("if it is elsewhere on this machine, name the folder that holds it with --package-dir");
    Nearest nearest(dependency.name.text());
    if (dependency.is_bundled) nearest.offer("core");
    for (const fs::path& folder : folders) offer_from(folder.parent_path(), {}, nearest);
    nearest.suggest_in(error);
    result_.errors.push_back(std::move(error));
  }

  /// The folder's path is in its normal form.
  void list_modules(std::vector<Module>& modules, const fs::path& folder, bool has_entry, const Settings& settings) {
    const std::string start = folder == "." ? "" : (folder / "").string();
    const std::string entry_name = entry_.stem();
    for (Module& module : modules) {
      const std::string_view name = module.name.text();
      const std::string_view extension = module.is_folder ? "" : module.is_real ? ".spir" : ".spi";
      std::string path;
      path.reserve(start.size() + name.size() + extension.size());
      path.append(start).append(name).append(extension);
      if (module.is_folder) {
        list_modules(module.children, path, has_entry, settings);
        continue;
      }
      const bool is_entry =
          has_entry && name == entry_name && entry_.extension() == extension && identity(path) == identity(entry_);
      File& file = add_file(is_entry ? entry_.string() : std::move(path));
      file.at = module.at;
      file.settings = settings;
      file.is_built = true;
      file.is_entry = is_entry;
      module.file = file.id;
      if (is_entry) result_.entry = file.id;
    }
  }

  static constexpr std::size_t loading = SIZE_MAX;

  const BuildOptions& options_;
  sched::Interner& names_;
  sched::Stack& stack_;
  fs::path entry_;
  std::map<fs::path, std::size_t> positions_;
  Packages result_;
};

void describe_modules(std::span<const Module> modules, const Packages& packages, std::size_t indent,
                      std::string& text) {
  for (const Module& module : modules) {
    text += fmt::format("{:{}}{}", "", indent, module.name.text());
    text += module.is_folder ? "/\n"
                             : fmt::format("{}{} {}\n", module.is_real ? "*" : "", module.is_included ? "-" : "",
                                           packages[module.file].path);
    describe_modules(module.children, packages, indent + 2, text);
  }
}

}  // namespace

Packages load(const BuildOptions& options, sched::Interner& names, sched::Stack& stack) {
  return Loader(options, names, stack).load();
}

ReadModule read_module(const File& file) {
  Read read = read_file(file.path);
  ReadModule module{std::make_shared<const SourceFile>(file.path, std::move(read.text)), {}};
  if (!read.error) return module;
  Diagnostic error{ErrorCode::absent_module_file, file.at,
                   fmt::format("cannot read {}: {}", file.path, read.error.message())};
  const fs::path path = file.path;
  const std::string name = path.stem();
  Nearest nearest(name);
  offer_from(path.parent_path(), path.extension(), nearest);
  nearest.suggest_in(error);
  module.error = std::move(error);
  return module;
}

std::string describe(const Packages& packages) {
  std::string text;
  for (const Package& package : packages.all) {
    text += fmt::format("package {}\n", packages[package.file].path);
    for (const Dependency& dependency : package.dependencies) {
      text += fmt::format("  needs {}{} {}\n", dependency.name.text(), dependency.is_included ? "-" : "",
                          packages[packages.all[dependency.package].file].path);
    }
    describe_modules(package.modules, packages, 2, text);
  }
  return text;
}

}  // namespace hopacsota::core::package

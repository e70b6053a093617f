#include "driver/outputs.h"

#include <fmt/core.h>
#include <filesystem>
#include "os/files.h"

namespace hopacsota::driver {
namespace {

bool is_named_as_input(const std::filesystem::path& file) {
  const std::string extension = os::extension_of(file);
  return extension == ".spi" || extension == ".spir" || extension == ".spiproj" || file.filename() == "hopacsota.toml";
}

const core::BackendRow* backend_of(const std::string& path) {
  for (const core::BackendRow& row : core::backends) {
    if (std::ranges::count(row.extensions, os::extension_of(path)) != 0) return &row;
  }
  return nullptr;
}

}  // namespace

bool is_build_input(const std::string& path) {
  std::error_code absent;
  const std::filesystem::path file = std::filesystem::canonical(path, absent);
  return !absent && (is_named_as_input(path) || is_named_as_input(file));
}

void require_safe_output(const std::string& path) {
  if (is_build_input(path) && !os::is_standard_output(path))
    throw UsageError(fmt::format("cannot write {}: it is a source, package or settings file", path));
  os::require_writable(path);
}

core::BuildOptions options_for_output(const Settings& settings, const std::string& entry, const std::string& output) {
  const core::BackendRow* named = backend_of(output);
  core::BuildOptions defaults;
  defaults.entry = entry;
  if (named != nullptr) defaults.backend = named->backend;
  core::BuildOptions options = settings.applied_to(std::move(defaults));
  if (options.emit == core::Emit::code && named != nullptr && options.backend != named->backend) {
    throw UsageError(
        fmt::format("{} is named as a file of {}, but the backend is set to {}; rename it, or give --backend {}",
                    output, named->language, row_of(options.backend).spelling, named->spelling));
  }
  return options;
}

std::string default_output(const core::BuildOptions& options) {
  if (options.emit != core::Emit::code) return "-";
  return std::filesystem::path(options.entry).replace_extension(row_of(options.backend).extensions[0]);
}

}  // namespace hopacsota::driver

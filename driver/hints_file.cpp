#include "driver/hints_file.h"

#include <fmt/core.h>

#include <filesystem>

#include "os/files.h"

namespace hopacsota::driver {
namespace {

os::Read read_hints(const std::string& path) {
  constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30U;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error))
    return {{}, error ? error : make_error_code(std::errc::not_supported)};
  os::Read file = os::try_read_file(path, most_bytes);
  // A checkout or an editor may have added these.
  file.text.erase(0, file.text.size() - os::without_byte_order_mark(file.text).size());
  std::erase(file.text, '\r');
  return file;
}

}  // namespace

core::BuildOptions with_hints(core::BuildOptions options) {
  if (!options.hints_file.empty()) options.hints = std::make_shared<core::Hints>(read_hints(options.hints_file).text);
  return options;
}

std::string save_hints(const std::string& path, const std::string& text) {
  if (text.empty()) return {};
  const os::Read old = read_hints(path);
  const bool is_ours = old.error ? old.error == std::errc::no_such_file_or_directory
                                 : core::Hints::mark.starts_with(old.text.substr(0, core::Hints::mark.size()));
  if (!is_ours) return fmt::format("warning: {} is not a file of hints, so it is left as it is\n", path);
  try {
    os::write_file(path, text);
    return {};
  } catch (const os::Error& error) {
    return fmt::format("warning: the hints are not saved: {}\n", error.what());
  }
}

}  // namespace hopacsota::driver

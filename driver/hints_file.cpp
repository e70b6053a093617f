#include "driver/hints_file.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>
#include <fstream>

#include "driver/outputs.h"
#include "os/files.h"

namespace hopacsota::driver {
namespace {

/// A checkout or an editor may have added a mark and carriage returns.
std::string cleaned(std::string text) {
  text.erase(0, text.size() - os::without_byte_order_mark(text).size());
  std::erase(text, '\r');
  return text;
}

/// It reads only the start, since another file may be of any size.
bool holds_hints(const std::string& path) {
  std::string start(2 * core::Hints::mark.size(), '\0');
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  start = cleaned(start);
  return start.starts_with(core::Hints::mark) &&
         std::isdigit(static_cast<unsigned char>(start[core::Hints::mark.size()])) != 0;
}

}  // namespace

std::string read_hints(const std::string& path) {
  constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30U;
  return holds_hints(path) ? cleaned(os::try_read_file(path, most_bytes).text) : "";
}

core::BuildOptions with_hints(core::BuildOptions options) {
  if (!options.hints_file.empty()) options.hints = std::make_shared<core::Hints>(read_hints(options.hints_file));
  return options;
}

std::string save_hints(const std::string& path, const std::string& text) {
  if (text.empty()) return {};
  std::error_code error;
  const bool is_empty = std::filesystem::file_size(path, error) == 0 && !is_build_input(path);
  if (!is_empty && error != std::errc::no_such_file_or_directory && !holds_hints(path))
    return fmt::format("warning: {} is not a file of hints, so it is left as it is\n", path);
  try {
    os::write_file(path, text);
    return {};
  } catch (const os::Error& error) {
    return fmt::format("warning: the hints are not saved: {}\n", error.what());
  }
}

}  // namespace hopacsota::driver

#include "sim/threads/places.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>
#include <sstream>

#include "os/files.h"

namespace hopacsota::sim {
namespace {

using threads::Site;

Site without_callers(Site site) { return site & ((Site{1} << 48U) - 1); }

bool is_of_system(std::string_view path) {
  return std::ranges::any_of(std::array{"/usr/include/", "/usr/lib/", "/usr/bin/../", "/lib/", "/lib64/"},
                             [&](const char* folder) { return path.starts_with(folder); });
}

/// `file:line` without a column after it, and from the current folder if it lies below.
std::string shortened(std::string line) {
  const std::size_t last = line.rfind(':');
  const std::size_t before = line.find_last_not_of("0123456789", last - 1);
  if (before != std::string::npos && before + 1 < last && line[before] == ':') line.resize(last);
  line = std::filesystem::path(line).lexically_normal();
  const std::string here = std::filesystem::current_path() / "";
  return line.starts_with(here) ? line.substr(here.size()) : line;
}

}  // namespace

Places::Places(const Observation& run) {
  std::set<Site> sites;
  const auto add = [&](const threads::Frames& frames) {
    for (const Site site : frames) sites.insert(site);
  };
  add(run.summary.crash);
  for (const threads::Frames& frames : run.departure_frames) add(frames);
  for (const threads::Straggler& straggler : run.stragglers) add(straggler.frames);
  for (const threads::Turn& turn : run.turns) sites.insert(without_callers(turn.site));
  sites.erase(0);
  for (const threads::Module& module : run.modules) {
    const std::string& path = modules_[module.number] =
        std::string(module.path.data(), strnlen(module.path.data(), module.path.size()));
    std::vector<Site> own;
    std::ranges::copy_if(sites, std::back_inserter(own),
                         [&](Site site) { return threads::module_of(site) == module.number; });
    if (!own.empty() && !is_of_system(path)) look_up(path, own);
  }
}

void Places::look_up(const std::string& module, const std::vector<Site>& sites) {
  std::string addresses;
  for (const Site site : sites) addresses += fmt::format("{:#x}\n", threads::offset_of(site) - 1);
  const os::MemoryFile input;
  const os::MemoryFile output;
  input.append(addresses);
  try {
    os::run_process({.arguments = {"eu-addr2line", "--addresses", "--inlines", "--absolute", "--executable", module},
                     .output = output.path(),
                     .input = input.path()});
  } catch (const os::Error&) {
    return;
  }
  // Each address, and then a line for each function that is inlined there, innermost first.
  std::istringstream answer(os::read_file(output.path()));
  std::size_t count = 0;
  for (std::string line; std::getline(answer, line);) {
    if (line.starts_with("0x")) {
      ++count;
    } else if (count > 0 && count <= sites.size() && !line.starts_with("??") && !line.ends_with(":0") &&
               !is_of_system(line)) {
      lines_.try_emplace(sites[count - 1], shortened(line));
    }
  }
}

std::string Places::of(std::span<const Site> frames) const {
  std::string nameless;
  bool is_nameless_own = false;
  for (const Site site : frames) {
    if (const auto line = lines_.find(without_callers(site)); line != lines_.end()) return line->second;
    const auto module = modules_.find(threads::module_of(site));
    if (site == 0 || module == modules_.end() || is_nameless_own || (!nameless.empty() && is_of_system(module->second)))
      continue;
    is_nameless_own = !is_of_system(module->second);
    nameless =
        fmt::format("{}+{:#x}", std::filesystem::path(module->second).filename().string(), threads::offset_of(site));
  }
  return nameless;
}

}  // namespace hopacsota::sim

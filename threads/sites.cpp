#include "threads/sites.h"

#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "threads/kernel.h"

namespace hopacsota::threads {
namespace {

constexpr std::size_t table_size = std::size_t{1} << 20U;
KnownSite* table = nullptr;
std::size_t table_count = 0;

const link_map* module_at(const void* address) {
  dl_find_object found{};
  return _dl_find_object(const_cast<void*>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

/// From the name of its file alone, which is empty for the program itself.
std::uint16_t number_of(const link_map& module) {
  const char* slash = std::strrchr(module.l_name, '/');
  std::uint64_t hash = 0;
  for (const char letter : std::string_view(slash != nullptr ? slash + 1 : module.l_name))
    hash = scramble(hash + letter);
  const auto number = static_cast<std::uint16_t>(hash);
  auto& known = block().modules;
  if (!block().request.is_detailed || std::ranges::count(known, number, &Module::number) != 0) return number;
  if (Module* entry = known.add({number, {}})) {
    std::strncpy(entry->path.data(), module.l_name, entry->path.size() - 1);
    if (entry->path[0] == '\0' && readlink("/proc/self/exe", entry->path.data(), entry->path.size() - 1) < 0) return 0;
  }
  return number;
}

/// Code that belongs to no module is all one site.
Site name_of(const void* address) {
  const link_map* module = module_at(address);
  if (module == nullptr) return 1;
  return Site{number_of(*module)} << 32U | static_cast<std::uint32_t>(word_of(address) - module->l_addr);
}

bool is_point(Site site) {
  const Request& request = block().request;
  if (site == request.held_site || request.points == Points::all) return true;
  // A site that no census reached may be shared.
  return request.points == Points::shared && !std::ranges::binary_search(block().private_sites, site);
}

struct Capture {
  Frames frames{};
  std::size_t count = 0;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* state) {
  auto& capture = *static_cast<Capture*>(state);
  int is_interrupted = 0;
  const std::uintptr_t at = _Unwind_GetIPInfo(context, &is_interrupted);
  // The reader steps back from each address, as from one that a call returns to.
  const auto* address = reinterpret_cast<const void*>(at + is_interrupted);  // NOLINT(performance-no-int-to-ptr)
  if (at != 0 && module_at(address) != module_at(&table)) capture.frames[capture.count++] = name_of(address);
  return capture.count < capture.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

KnownSite& site_at(const void* address, std::uint16_t callers) {
  if (table == nullptr) table = allocate_array<KnownSite>(table_size);
  const std::uint64_t key = std::uint64_t{callers} << 48U | word_of(address) | std::uint64_t{1} << 47U;
  // Near addresses get near entries, so that a small program touches few pages.
  for (std::size_t index = word_of(address) / 4 + callers % 64;; ++index) {
    KnownSite& known = table[index % table_size];
    if (known.key == key) return known;
    if (known.key != 0) continue;
    if (++table_count > table_size / 2) refuse("it has too many places that touch memory");
    const Site site = Site{callers} << 48U | name_of(address);
    return known = {key, site, is_point(site), nullptr};
  }
}

Frames capture_frames() {
  Capture capture;
  _Unwind_Backtrace(add_frame, &capture);
  return capture.frames;
}

}  // namespace hopacsota::threads

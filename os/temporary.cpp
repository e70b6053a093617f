#include "os/temporary.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <string_view>

namespace hopacsota::os {
namespace {

/// Whoever empties a slot owns its text. There are several for each job that a sweep may have.
std::array<std::atomic<const std::string*>, 4096> temporaries;
/// Stands in a slot whose path has been removed.
const std::string removed_temporary;

void remove_tree(int parent, const char* name) {
  // Another thread or a child may still be adding files.
  constexpr int most_passes = 8;
  if (unlinkat(parent, name, 0) == 0) return;
  for (int pass = 0; pass < most_passes && unlinkat(parent, name, AT_REMOVEDIR) != 0 && errno == ENOTEMPTY; ++pass) {
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    alignas(dirent64) std::array<char, 2048> entries{};
    for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
      for (ssize_t offset = 0; offset < size;) {
        const auto* entry = reinterpret_cast<const dirent64*>(&entries[offset]);
        offset += entry->d_reclen;
        if (const std::string_view inner = entry->d_name; inner != "." && inner != "..")
          remove_tree(folder, entry->d_name);
      }
    }
    close(folder);
  }
}

}  // namespace

Temporary::Temporary(const std::string& path) {
  auto text = std::make_unique<const std::string>(path);
  for (std::atomic<const std::string*>& slot : temporaries) {
    if (const std::string* empty = nullptr; slot.compare_exchange_strong(empty, text.get())) {
      slot_ = &slot;
      static_cast<void>(text.release());  // NOLINT(bugprone-unused-return-value): the slot has it
      return;
    }
  }
}

Temporary::~Temporary() {
  const std::string* text = slot_ == nullptr ? nullptr : slot_->exchange(nullptr);
  if (text != &removed_temporary) delete text;
}

void remove_temporaries() {
  for (std::atomic<const std::string*>& slot : temporaries) {
    const std::string* text = slot.exchange(&removed_temporary);
    if (text != nullptr && text != &removed_temporary) remove_tree(AT_FDCWD, text->c_str());
  }
}

}  // namespace hopacsota::os

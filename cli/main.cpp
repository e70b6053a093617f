#include <csignal>

#include "cli/commands.h"

#ifdef HOPACSOTA_MIMALLOC
#include <mimalloc.h>

namespace {

/// A build touches most of its memory once, so with small pages a fifth of its time goes to page faults.
void prefer_large_pages() {
  mi_option_set_default(mi_option_large_os_pages, 1);
  // Otherwise each new thread starts on small pages.
  mi_option_set_default(mi_option_eager_commit_delay, 0);
}

// The C++ runtime allocates before `main`, and by then the main thread's pages are chosen.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto before_any_allocation = prefer_large_pages;

}  // namespace
#endif

int main(int count, char** arguments) {
  // A file size limit then fails the write, as a full disk does, and the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(hopacsota::cli::run_command_line(count, arguments));
}

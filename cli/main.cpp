#include <cerrno>
#include <csignal>
#include <new>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "os/files.h"
#include "os/signals.h"
#include "policies/policies.h"
#include "sched/interrupt.h"

#ifdef HOPACSOTA_MIMALLOC
#include <mimalloc.h>

namespace {

/// A build touches most of its memory once, so with small pages a fifth of its time goes to page faults.
void prefer_large_pages() {
  mi_option_set_default(mi_option_large_os_pages, 1);
#if MI_MALLOC_VERSION < 300
  // Otherwise each new thread starts on small pages.
  mi_option_set_default(mi_option_eager_commit_delay, 0);
#endif
}

// The C++ runtime allocates before `main`, and by then the main thread's pages are chosen.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto before_any_allocation = prefer_large_pages;

}  // namespace
#endif

namespace hopacsota::cli {
namespace {

[[noreturn]] void exit_for_lack_of_memory() {
  os::exit_at_once("hopacsota: out of memory; allow the process more, or use fewer threads and jobs\n",
                   static_cast<int>(ExitCode::usage));
}

ExitCode run_process(int count, const char* const* arguments) {
  // A file size limit then fails the write, as a full disk does, and the unfinished file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  // If it were inherited as ignored, a child would leave no exit code.
  std::signal(SIGCHLD, SIG_DFL);
  os::catch_signals(erase_error_screen);
#ifdef HOPACSOTA_MIMALLOC
  // Its `new` would abort, and calls no handler of the C++ runtime.
  mi_register_error(
      [](int error, void* /*argument*/) {
        if (error == ENOMEM) exit_for_lack_of_memory();
      },
      nullptr);
#endif
  ExitCode code = ExitCode::failed;
  try {
    code = run_command_line(count, arguments);
  } catch (const sched::Interrupted&) {
    os::write_error_stream("hopacsota: interrupted before there was anything to report\n");
  } catch (const std::bad_alloc&) {
    exit_for_lack_of_memory();
  }
  if (policies::were_threads_short()) {
    os::write_error_stream("hopacsota: warning: the machine refused some threads, so `tbb` ran on fewer than asked\n");
  }
  os::pass_on_signal();
  return code;
}

}  // namespace
}  // namespace hopacsota::cli

int main(int count, char** arguments) { return static_cast<int>(hopacsota::cli::run_process(count, arguments)); }

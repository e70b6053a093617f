#include <cerrno>
#include <cstdlib>

#include "cli/commands.h"
#include "core/package/package.h"
#include "sim/explore/suite.h"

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

bool is_unreadable_input(const std::exception& error) {
  return dynamic_cast<const sim::BadSuite*>(&error) != nullptr ||
         dynamic_cast<const core::package::UnreadableInput*>(&error) != nullptr;
}

tool::CommandLine command_line() {
  std::vector<tool::Subcommand> subcommands = {
      {"build", "Partially evaluate a Spiral program and write its F# or C", make_build_command},
      {"check", "Build programs under many schedules, and fail if an outcome ever differs", make_check_command},
      {"explain", "Show a schedule, and shrink it if its outcome differs", make_explain_command},
      {"threads", "Run any threaded program under seeded schedules of its real threads", make_threads_command},
      {"study", "Measure how much parallelism a build has, and what holds it back", make_study_command},
      {"generate", "Write a seeded Spiral package of any size", make_generate_command},
      {"bench", "Time whole builds under two policies, binaries or compilers", make_bench_command},
  };
  return {"hopacsota", "A parallel partial evaluator for Spiral whose output never depends on the schedule.",
          tool::version_line(), std::move(subcommands), is_unreadable_input};
}

}  // namespace
}  // namespace hopacsota::cli

int main(int count, char** arguments) {
#ifdef HOPACSOTA_MIMALLOC
  // Its `new` would abort, and calls no handler of the C++ runtime.
  mi_register_error(
      [](int error, void* /*argument*/) {
        if (error == ENOMEM) hopacsota::tool::exit_for_lack_of_memory();
      },
      nullptr);
#endif
  const int code = hopacsota::tool::run_command_line(hopacsota::cli::command_line(), count, arguments);
#ifdef HOPACSOTA_MIMALLOC
  // Every write has been flushed, and the kernel frees stacks and heaps sooner. A sanitizer needs the usual end.
  std::quick_exit(code);
#endif
  return code;
}

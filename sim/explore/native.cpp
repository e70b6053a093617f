#include "sim/explore/native.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <sstream>

#include "sim/explore/difference.h"
#include "sim/explore/scratch_folder.h"

namespace hopacsota::sim {
namespace {

/// Runs a shell script, with the folder as `$1`, and returns its wait status.
int run_script(const char* script, const ScratchFolder& folder) {
  const std::array<const char*, 6> arguments = {"sh", "-c", script, "sh", folder.path().c_str(), nullptr};
  // In a process group of its own, so that Ctrl-C does not turn it into a failure.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", nullptr, &attributes, const_cast<char**>(arguments.data()), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "/bin/sh");
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waitpid");
  }
  return status;
}

}  // namespace

NativeRun run_native(std::string_view source) {
  const ScratchFolder folder;
  folder.write("main.c", source);
  const int compiled = run_script(R"(exec ${CC:-cc} -w -fwrapv -o "$1/main" "$1/main.c" -lm > "$1/log" 2>&1)", folder);
  if (compiled != 0) {
    std::ostringstream log;
    log << std::ifstream(folder.path() / "log").rdbuf();
    constexpr int not_found = 127;
    if (WIFEXITED(compiled) && WEXITSTATUS(compiled) == not_found) {
      throw std::system_error(ENOENT, std::generic_category(), "a C compiler (install `cc`, or name one in $CC)");
    }
    return {std::nullopt, "the C output does not compile\n" + excerpt(log.view(), "| ", 8)};
  }
  const int status = run_script(R"(ulimit -t 60; exec "$1/main" < /dev/null > /dev/null 2>&1)", folder);
  if (WIFEXITED(status)) return {WEXITSTATUS(status), {}};
  return {std::nullopt, fmt::format("the C program was killed: {}\n", strsignal(WTERMSIG(status)))};
}

std::optional<std::string> unmet_exit_code(const Case& row, const sched::Outcome& outcome) {
  if (outcome.status != "ok") return "there is no C output to run\n" + excerpt(outcome.diagnostics, "| ", 12);
  const NativeRun run = run_native(outcome.output);
  if (!run.exit_code) return run.complaint;
  if (run.exit_code == row.exit_code.value_or(0)) return std::nullopt;
  return fmt::format("the C program returned {}, and {} expects {}\n", *run.exit_code, row.origin,
                     row.exit_code.value_or(0));
}

}  // namespace hopacsota::sim

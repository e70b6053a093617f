#include "sim/explore/native.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "sim/explore/difference.h"
#include "sim/explore/scratch_folder.h"

namespace hopacsota::sim {
namespace {

// No `-fwrapv`: signed overflow has no meaning in Spiral. No `-w`: it would let implicit declarations through.
constexpr const char* compile_script = R"(
  LC_ALL=C exec ${2:-${CC:-cc}} -g -Werror=implicit-function-declaration -Werror=implicit-int \
    -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
    -o "$1/main" "$1/main.c" -lm > "$1/log" 2>&1)";

// A report ends in a signal, because any exit code could be the expected one. Redzones make frames larger.
constexpr const char* run_program_script = R"(
  ulimit -c 0; ulimit -t 60; ulimit -s 65536 2> /dev/null
  export ASAN_OPTIONS=abort_on_error=1:detect_leaks=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 LSAN_OPTIONS=
  exec "$1/main" < /dev/null > /dev/null 2> "$1/log")";

/// Runs a shell script, with the folder as `$1` and the compiler as `$2`, and returns its wait status.
int run_script(const char* script, const ScratchFolder& folder, const std::string& compiler = {}) {
  const std::array<const char*, 7> arguments = {"sh", "-c", script, "sh", folder.path().c_str(), compiler.c_str()};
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

struct Log {
  /// Without the scratch folder's path, which is gone by the time that anyone reads it.
  explicit Log(const ScratchFolder& folder) {
    std::ifstream file(folder.path() / "log");
    const std::string prefix = folder.path() / "";
    for (std::string line; std::getline(file, line);) {
      for (std::size_t at = 0; (at = line.find(prefix, at)) != std::string::npos;) line.erase(at, prefix.size());
      text.append(line).push_back('\n');
    }
  }

  /// From the first line that holds the word, or else from the start.
  std::string from(std::string_view word, std::size_t most_lines) const {
    const std::size_t found = text.find(word);
    return excerpt(text.substr(found == std::string::npos ? 0 : text.rfind('\n', found) + 1), "| ", most_lines);
  }

  std::string text;
};

/// A compiler that is absent, or lacks the sanitizers' libraries, is no fault of the program.
void require_compiler(const std::string& compiler) {
  const ScratchFolder folder;
  folder.write("main.c", "int main(void) { return 0; }\n");
  if (run_script(compile_script, folder, compiler) == 0) return;
  const std::string log = Log(folder).text;
  throw std::system_error(ENOENT, std::generic_category(),
                          fmt::format("a C compiler with ASan and UBSan (install `cc`, or name one in $CC): {}",
                                      log.substr(0, log.find('\n'))));
}

std::string death_of(int signal, const Log& log) {
  constexpr std::size_t most_lines = 24;
  for (const std::string_view word : {"runtime error: ", "Sanitizer: "}) {
    if (log.text.find(word) != std::string::npos) {
      return "a sanitizer stopped the C program\n" + log.from(word, most_lines);
    }
  }
  return fmt::format("the C program was killed: {}\n{}", strsignal(signal), excerpt(log.text, "| ", most_lines));
}

}  // namespace

NativeRun run_native(std::string_view source, const std::string& compiler) {
  const ScratchFolder folder;
  folder.write("main.c", source);
  if (run_script(compile_script, folder, compiler) != 0) {
    require_compiler(compiler);
    return {std::nullopt, "the C output does not compile\n" + Log(folder).from("error: ", 8)};
  }
  const int status = run_script(run_program_script, folder);
  if (WIFEXITED(status)) return {WEXITSTATUS(status), {}};
  return {std::nullopt, death_of(WTERMSIG(status), Log(folder))};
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

#include "driver/gate/native.h"

#include <fmt/core.h>

#include <cstring>
#include <sstream>

#include "os/process.h"
#include "os/scratch_folder.h"
#include "sim/explore/difference.h"

namespace hopacsota::driver {
namespace {

// No `-fwrapv`: signed overflow has no meaning in Spiral. No `-w`: it would let implicit declarations through.
constexpr const char* compile_script = R"(
  LC_ALL=C TMPDIR=$1 exec ${2:-${CC:-cc}} -g -Werror=implicit-function-declaration -Werror=implicit-int \
    -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
    -o "$1/main" "$1/main.c" -lm > "$1/log" 2>&1)";

// A report ends in a signal, because any exit code could be the expected one. Redzones make frames larger.
constexpr const char* run_program_script = R"(
  ulimit -c 0; ulimit -t 60; ulimit -s 65536 2> /dev/null
  export ASAN_OPTIONS=abort_on_error=1:detect_leaks=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 LSAN_OPTIONS=
  exec "$1/main" < /dev/null > /dev/null 2> "$1/log")";

/// Runs a shell script, with the folder as `$1` and the compiler as `$2`.
os::Exit run_script(const char* script, const os::ScratchFolder& folder, const std::string& compiler,
                    double most_seconds = native_seconds) {
  return os::run_process(
      {.arguments = {"/bin/sh", "-c", script, "sh", folder.path(), compiler}, .timeout_seconds = most_seconds});
}

struct Log {
  /// Without the scratch folder's path, which is gone by the time that anyone reads it.
  explicit Log(const os::ScratchFolder& folder) {
    std::istringstream file(os::try_read_file(folder.path() / "log").text);
    const std::string prefix = folder.path() / "";
    for (std::string line; std::getline(file, line);) {
      for (std::size_t at = 0; (at = line.find(prefix, at)) != std::string::npos;) line.erase(at, prefix.size());
      text.append(line).push_back('\n');
    }
  }

  /// From the first line that holds the word, or else from the start.
  std::string from(std::string_view word, std::size_t most_lines) const {
    const std::size_t found = text.find(word);
    return sim::excerpt(text.substr(found == std::string::npos ? 0 : text.rfind('\n', found) + 1), "| ", most_lines);
  }

  std::string text;
};

/// It is no fault of the program if the compiler is absent, or the sanitizers lack libraries, memory or processes.
void require_fit_machine(const std::string& compiler) {
  const os::ScratchFolder folder;
  folder.write("main.c", "int main(void) { return 0; }\n");
  const bool compiles = run_script(compile_script, folder, compiler).code == 0;
  if (compiles && run_script(run_program_script, folder, compiler).code == 0) return;
  const std::string log = Log(folder).text;
  throw os::Error(fmt::format(
      "{}: {}",
      compiles ? "even an empty C program fails under ASan here (it needs unlimited address space and a spare process)"
               : "there is no C compiler with ASan and UBSan that works here (install `cc`, or name one in $CC)",
      log.substr(0, log.find('\n'))));
}

std::string death_of(int signal, const Log& log) {
  constexpr std::size_t most_lines = 24;
  for (const std::string_view word : {"runtime error: ", "Sanitizer: "}) {
    if (log.text.find(word) != std::string::npos) {
      return "a sanitizer stopped the C program\n" + log.from(word, most_lines);
    }
  }
  return fmt::format("the C program was killed: {}\n{}", strsignal(signal), sim::excerpt(log.text, "| ", most_lines));
}

}  // namespace

NativeRun run_native(std::string_view source, const std::string& compiler, double most_seconds) {
  const os::ScratchFolder folder;
  folder.write("main.c", source);
  const os::Exit compiled = run_script(compile_script, folder, compiler);
  if (compiled.has_timed_out)
    return {std::nullopt, fmt::format("the C compiler had not ended after {} s\n", native_seconds)};
  if (compiled.code != 0) {
    require_fit_machine(compiler);
    return {std::nullopt, "the C output does not compile\n" + Log(folder).from("error: ", 8)};
  }
  const os::Exit exit = run_script(run_program_script, folder, compiler, most_seconds);
  if (exit.has_timed_out) return {std::nullopt, fmt::format("the C program had not ended after {} s\n", most_seconds)};
  if (exit.signal == 0) return {exit.code, {}};
  require_fit_machine(compiler);
  return {std::nullopt, death_of(exit.signal, Log(folder))};
}

std::optional<std::string> unmet_exit_code(const sim::Case& row, const sched::Outcome& outcome) {
  if (outcome.status != "ok") return "there is no C output to run\n" + sim::excerpt(outcome.diagnostics, "| ", 12);
  const NativeRun run = run_native(outcome.output);
  if (!run.exit_code) return run.complaint;
  if (run.exit_code == row.exit_code.value_or(0)) return std::nullopt;
  return fmt::format("the C program returned {}, and {} expects {}\n", *run.exit_code, row.origin,
                     row.exit_code.value_or(0));
}

}  // namespace hopacsota::driver

#include "proptests/values/trial.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "os/process.h"
#include "os/scratch_folder.h"

namespace hopacsota::proptests::values {
namespace {

namespace fs = std::filesystem;

/// Leaves the command's output in the file `output`.
std::optional<std::string> failure_of(const std::vector<std::string>& command, const fs::path& folder) {
  const os::Exit exit = os::run_process({command, folder / "output", folder / "errors", 600});
  if (exit.code == 0 && !exit.has_timed_out) return std::nullopt;
  std::ostringstream errors;
  errors << std::ifstream(folder / "errors").rdbuf();
  return fmt::format("{} exits with {}:\n{}", command[0], exit.code, errors.view().substr(0, 3000));
}

std::optional<std::string> difference_in(const fs::path& output, std::size_t terms) {
  std::ifstream values(output);
  for (std::size_t number = 0; number < terms; ++number) {
    std::string folded;
    std::string running;
    if (!std::getline(values, folded, '\0') || !std::getline(values, running, '\0'))
      return fmt::format("term {} printed nothing", number);
    if (folded != running) return fmt::format("term {} is {} folded, but {} at run time", number, folded, running);
  }
  return std::nullopt;
}

}  // namespace

void write_package(const Batch& batch, const fs::path& folder) {
  fs::create_directories(folder);
  fs::copy(MODULES, folder, fs::copy_options::overwrite_existing | fs::copy_options::recursive);
  std::ofstream(folder / "main.spi") << source_of(batch);
  std::ofstream(folder / "hopacsota.toml") << fmt::format("backend = \"c\"\ndialect = \"{}\"\n", batch.dialect);
}

std::optional<std::string> fault_in(const Batch& batch, const std::string& program) {
  const os::ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  write_package(batch, folder);
  if (auto fault = failure_of({program, "build", folder / "main.spi", "-o", folder / "main.c"}, folder)) return fault;
  for (const std::string compiler : {"gcc", CLANG}) {
    const std::string binary = folder / ("by-" + compiler);
    auto fault = failure_of({compiler, "-trigraphs", "-Werror=implicit-function-declaration", "-Werror=int-conversion",
                             "-Werror=incompatible-pointer-types", "-fsanitize=address,undefined,float-cast-overflow",
                             "-fno-sanitize-recover=all", "-o", binary, folder / "main.c", "-lm"},
                            folder);
    if (!fault) fault = failure_of({binary}, folder);
    if (!fault) fault = difference_in(folder / "output", batch.terms.size());
    if (fault) return fmt::format("with {}, {}", compiler, *fault);
  }
  return std::nullopt;
}

}  // namespace hopacsota::proptests::values

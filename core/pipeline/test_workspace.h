#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/pipeline/build.h"
#include "os/scratch_folder.h"
#include "policies/policies.h"
#include "sched/execute.h"

namespace hopacsota::core::test {

/// Packages in a scratch folder, for tests and benchmarks.
class Workspace {
 public:
  /// Returns the file's path.
  std::string write(const std::filesystem::path& name, std::string_view text) const {
    create_directories((folder_.path() / name).parent_path());
    return folder_.write(name.string(), text);
  }

  /// Makes the entry a module that has the core library open.
  void write_main(std::string_view source) {
    write("package.spiproj", "packages: |core-\nmodules: main\n");
    options.entry = write("main.spi", source);
  }

  void write_bottom_up_main(std::string_view source) {
    write("package.spiproj", "packages: |core-\nmodules: main*\n");
    options.entry = write("main.spir", "open real_core\n" + std::string(source));
  }

  sched::Execution build(const sched::Policy& policy = {}) const {
    return sched::execute([&](sched::Engine& engine) { return core::build(engine, options); }, policy);
  }

  /// The static prints and then the residual; or the codes of the diagnostics, each followed by a space.
  std::string result() const {
    const sched::Outcome outcome = build().outcome;
    if (build(policies::sim(1, 3)).outcome != outcome) return "a schedule changed the outcome";
    if (outcome.status == "ok") return outcome.prints + outcome.output;
    std::string codes;
    constexpr std::string_view opening = "error[";
    for (std::size_t at = 0; (at = outcome.diagnostics.find(opening, at)) != std::string::npos;) {
      at += opening.size();
      codes += outcome.diagnostics.substr(at, outcome.diagnostics.find(']', at) - at) + ' ';
    }
    return codes;
  }

  BuildOptions options;

 private:
  os::ScratchFolder folder_;
};

}  // namespace hopacsota::core::test

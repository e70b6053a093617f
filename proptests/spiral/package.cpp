#include "proptests/spiral/package.h"

#include <fmt/core.h>

#include "core/pipeline/build.h"
#include "policies/parse.h"

namespace hopacsota::proptests {
namespace {

namespace fs = std::filesystem;

/// Low, so that an endless body is soon refused.
constexpr core::Limits limits{.inline_depth = 200, .if_depth = 40, .steps = 100'000, .nested_bodies = 60};

std::string settings_of(const Program& program) {
  return fmt::format(
      "dialect = \"{}\"\nvalidation = \"{}\"\nbackend = \"{}\"\n"
      "max-inline-depth = {}\nmax-if-depth = {}\nmax-steps = {}\nmax-nested-bodies = {}\n",
      program.dialect->name, program.validation == core::Validation::cached ? "cached" : "in-place",
      program.backend == core::Backend::c ? "c" : "fsharp", limits.inline_depth, limits.if_depth, limits.steps,
      limits.nested_bodies);
}

}  // namespace

Package::Package(const Program& program) {
  folder_.write("package.spiproj", "packages: |core-\nmodules: main\n");
  options_.entry = folder_.write("main.spi", source_of(program));
  folder_.write("hopacsota.toml", settings_of(program));
  options_.dialect = program.dialect;
  options_.validation = program.validation;
  options_.backend = program.backend;
  options_.limits = limits;
  const auto analyze = [this](sched::Engine& engine) {
    analysis_ = core::analyze(engine, options_);
    return sched::Outcome();
  };
  sched::execute(analyze, sched::Policy());
}

sched::Execution Package::build(std::string_view policy, sched::EventConsumer* events) const {
  return sched::execute([this](sched::Engine& engine) { return core::compile(engine, *analysis_, options_); },
                        policies::parse(policy), events);
}

sched::Execution Package::build_whole(std::string_view policy) const {
  return sched::execute([this](sched::Engine& engine) { return core::build(engine, options_); },
                        policies::parse(policy));
}

void Package::save_in(const fs::path& target) const {
  fs::create_directories(target);
  for (const char* file : {"package.spiproj", "main.spi", "hopacsota.toml"})
    fs::copy_file(folder_.path() / file, target / file, fs::copy_options::overwrite_existing);
}

}  // namespace hopacsota::proptests

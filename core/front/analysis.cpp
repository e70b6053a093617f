#include "core/front/analysis.h"

namespace hopacsota::core {

std::shared_ptr<const Analysis> analyze(sched::Engine& engine, const BuildOptions& options) {
  auto analysis = std::make_shared<Analysis>(engine.salt());
  sched::Stack stack;
  const package::Packages packages = package::load(options, analysis->sources, analysis->names, stack);
  analysis->diagnostics = packages.errors;
  if (!packages.errors.empty()) {
    analysis->status = "package-error";
  } else if (options.emit == Emit::packages) {
    analysis->emitted = package::describe(packages, analysis->sources);
  } else {
    throw std::logic_error("the front end stops after loading packages");
  }
  return analysis;
}

}  // namespace hopacsota::core

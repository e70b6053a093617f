#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "driver/gate/explanation.h"

namespace hopacsota::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_only(flags, patterns_);
    explain_.declare(flags);
    declare_exploration(flags, exploration_);
    declare_selection(flags, "The module that holds `main`", selection_);
  }

  ExitCode run() override {
    selection_.require_safe(explain_.outputs());
    const driver::Program program = driver::sole_program(driver::only(selection_.programs(), patterns_));
    return explain_.run([&] { return driver::explained_program(program, exploration_); }, commit());
  }

 private:
  driver::Selection selection_;
  std::vector<std::string> patterns_;
  driver::Exploration exploration_;
  tool::Explain explain_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace hopacsota::cli

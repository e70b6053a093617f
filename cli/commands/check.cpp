#include "driver/gate/check.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace hopacsota::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_only(flags, request_.patterns);
    flags.toggle("--accept", "Make the suite and its goldens say what the programs give now, where all policies agree",
                 request_.demands.accepts);
    flags.toggle("--native", "Compile and run the C residual of each row that has an exit_code",
                 request_.demands.is_native);
    flags.toggle("--allow-errors",
                 "Pass a program that fails to build alike everywhere, unless its row expects otherwise",
                 request_.demands.allows_errors);
    check_.declare(flags);
    flags.toggle("--list-faults", "List the defects that --inject knows", lists_faults_);
    declare_exploration(flags, request_.exploration);
    declare_selection(flags, "Modules that hold `main`, or folders to find them in", request_.selection);
  }

  ExitCode run() override {
    if (lists_faults_) {
      for (const sim::Fault& fault : sim::faults())
        os::write_file("-", fmt::format("{:<28} {}\n", fault.name, fault.summary));
      return ExitCode::fine;
    }
    request_.selection.require_safe(check_.outputs());
    if (request_.demands.accepts && !check_.is_whole_sweep())
      throw UsageError("--accept needs a whole sweep, so it goes with neither --shard nor --merge");
    if (check_.merges()) return check_.report(check_.merge(request_.selection.entries));
    const auto [result, accepted] = driver::check_programs(request_, check_);
    return check_.report(result, accepted);
  }

 private:
  driver::CheckRequest request_;
  tool::Check check_;
  bool lists_faults_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace hopacsota::cli

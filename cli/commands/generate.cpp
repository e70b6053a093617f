#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "driver/study/packages.h"
#include "os/files.h"

namespace hopacsota::cli {
namespace {

class GenerateCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("DIR", "Where to write the package; the path of its entry is printed", folder_);
    flags.number({"--modules", "N", "How many modules"}, recipe_.modules, 1, driver::most_modules);
    flags.read({"--shape", driver::shape_spellings(), "How the modules depend on each other (default: independent)"},
               [this](const std::string& value) { recipe_.shape = driver::parse_shape(value); });
    declare_recipe(flags, recipe_);
  }

  ExitCode run() override {
    os::write_file("-", driver::write_package(recipe_, folder_) + '\n');
    return ExitCode::fine;
  }

 private:
  std::string folder_;
  driver::generate::Recipe recipe_;
};

}  // namespace

std::unique_ptr<Command> make_generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace hopacsota::cli

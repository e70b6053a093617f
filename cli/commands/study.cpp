#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "driver/programs.h"
#include "driver/study/packages.h"
#include "driver/study/studies.h"

namespace hopacsota::cli {
namespace {

class StudyCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_selection(flags,
                      "Modules that hold `main`, folders to find them in, or graphs: files that end in .json or .stg",
                      selection_);
    flags.toggle("--together", "Study the programs as one build, in which they share their bodies",
                 request_.is_together);
    study_.declare(flags);
    declare_scaling(flags.group("Generated programs"));
  }

  ExitCode run() override {
    selection_.require_safe(study_.outputs());
    const std::vector<driver::Program> programs = selection_.programs();
    const bool is_list = (selection_.is_list() && !request_.is_together) || !request_.sizes.empty();
    return study_.run({count_of(programs), is_list, std::string(commit()), version_line()},
                      [&] { return driver::run_studies(programs, request_, selection_.settings); });
  }

 private:
  void declare_scaling(Flags flags) {
    flags.read({"--scaling", "LIST", "Study generated packages with these numbers of modules, such as 10,100,1000"},
               [this](const std::string& value) { request_.sizes = tool::parse_counts(value, driver::most_modules); });
    flags.read({"--shape", "LIST", "Their shapes (default: independent): " + driver::shape_spellings()},
               [this](const std::string& value) {
                 request_.shapes.clear();
                 for (const std::string& item : parse_list(value)) request_.shapes.push_back(driver::parse_shape(item));
               });
    declare_recipe(flags, request_.recipe);
  }

  std::size_t count_of(const std::vector<driver::Program>& programs) const {
    if (request_.is_together && (programs.empty() || !request_.sizes.empty()))
      throw UsageError("--together takes entries, folders and suites, and no --scaling");
    const std::size_t count =
        (request_.is_together ? 1 : programs.size()) + request_.sizes.size() * request_.shapes.size();
    if (count == 0) throw UsageError("there is nothing to study; give an ENTRY, a graph, --suite or --scaling");
    return count;
  }

  driver::Selection selection_;
  driver::StudyRequest request_;
  tool::Study study_{request_};
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace hopacsota::cli

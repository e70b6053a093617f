#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/programs.h"
#include "cli/recipe.h"
#include "cli/techniques.h"
#include "cli/version.h"
#include "policies/policies.h"
#include "reports/study.h"
#include "sim/explore/scratch_folder.h"
#include "sim/graph/graph_files.h"
#include "sim/graph/measure.h"

namespace hopacsota::cli {
namespace {

class StudyCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    programs_.declare(flags, "Modules that hold `main`, or graphs: files that end in .json or .stg");
    declare_model(flags.group("The model"));
    declare_scaling(flags.group("Generated programs"));
    declare_reports(flags.group("Reports (`-` is stdout, in place of the table)"));
  }

  ExitCode run() override {
    const std::vector<NamedPath> outputs = {{"--json", json_},
                                            {"--markdown", markdown_},
                                            {"--html", html_},
                                            {"--trace", trace_},
                                            {"--save-graph", saved_graph_}};
    programs_.require_safe(outputs);
    const std::vector<Program> programs = programs_.programs();
    require_sense(programs);
    model_.wants_timeline = !trace_.empty() || (!html_.empty() && (!layout_.is_list || layout_.has_details));

    for (const Program& program : programs) {
      if (is_graph_file(program.row.entry)) {
        study_file(program.row);
      } else {
        study_program(program);
      }
    }
    study_generated();

    if (!json_.empty()) write_file(json_, reports::studies_json(studies_, layout_.is_list, commit()));
    if (!markdown_.empty()) write_file(markdown_, reports::markdown_text(reports::document_of(studies_, layout_)));
    if (!html_.empty()) write_file(html_, reports::studies_html(studies_, layout_, version_line()));
    if (!trace_.empty() && !has_failure_) write_file(trace_, reports::study_trace(studies_.front()));
    if (std::ranges::none_of(outputs, is_standard_output, &NamedPath::path)) {
      write_file("-", reports::terminal_text(reports::document_of(studies_, layout_)));
    }
    return has_failure_ ? ExitCode::failed : ExitCode::fine;
  }

 private:
  static std::vector<std::size_t> parse_counts(const std::string& text, std::uint64_t most) {
    std::vector<std::size_t> counts;
    for (const std::string& item : parse_list(text)) counts.push_back(parse_count(item, 1, most));
    return counts;
  }

  void declare_model(Flags flags) {
    constexpr std::uint64_t most_workers = 1'000'000;
    constexpr std::uint64_t most_fork_cost = 1'000'000'000;
    flags.read(
        {"--cost", "steps|time", "Exact evaluator steps, or the measured time of all phases (default: steps)"},
        [this](const std::string& value) {
          capture_.unit = parse_choice(value, {"steps", "time"}) == 0 ? sim::Unit::steps : sim::Unit::nanoseconds;
        });
    flags.read({"--workers", "LIST", "The numbers of workers to simulate (default: 1,2,4,8)"},
               [this](const std::string& value) { model_.workers = parse_counts(value, most_workers); });
    const std::string priorities = "critical-path, fifo, leaves-first, id, random:SEED";
    flags.read({"--priority", "ORDER", "Which ready body a free worker takes (default: the first): " + priorities},
               [this, priorities](const std::string& value) {
                 const std::optional<sim::Priority> priority = sim::parse_priority(value);
                 if (!priority) throw UsageError(fmt::format("`{}` is not one of: {}", value, priorities));
                 model_.priority = *priority;
               });
    flags.number({"--fork-cost", "N", "What a fork costs its caller, in steps or nanoseconds"}, model_.fork_cost, 0,
                 most_fork_cost);
    flags.number({"--cutoff", "N", "Bodies that cost less run in their caller's place"}, model_.cutoff);
    flags.read({"--policy", "POLICY", policy_help("The schedule of the studied build (default: inline)")},
               [this](const std::string& value) { capture_.policy = parse_policy(value); });
    flags.toggle("--measure", "Also run on real threads, at the worker counts that this machine has", measures_);
    flags.number({"--repeat", "N", "How many builds to make, wherever time is measured"}, capture_.repeat, 1);
  }

  void declare_scaling(Flags flags) {
    flags.read({"--scaling", "LIST", "Study generated packages with these numbers of modules, such as 10,100,1000"},
               [this](const std::string& value) { sizes_ = parse_counts(value, most_modules); });
    flags.read({"--shape", "LIST", "Their shapes (default: independent): " + shape_spellings()},
               [this](const std::string& value) {
                 shapes_.clear();
                 for (const std::string& item : parse_list(value)) shapes_.push_back(parse_shape(item));
               });
    declare_recipe(flags, recipe_);
  }

  void declare_reports(Flags flags) {
    flags.toggle("--details", "After the summary of several programs, show each in full", layout_.has_details);
    flags.text({"--json", "FILE", "Everything, as JSON"}, json_);
    flags.text({"--markdown", "FILE", "The tables, as Markdown"}, markdown_);
    flags.text({"--html", "FILE", "One page with charts, which works offline"}, html_);
    flags.text({"--trace", "FILE", "The simulated schedule on the most workers, for Perfetto"}, trace_);
    flags.text({"--save-graph", "FILE", "The task graph, as JSON that `study` reads back"}, saved_graph_);
  }

  void require_sense(const std::vector<Program>& programs) {
    const std::size_t count = programs.size() + sizes_.size() * shapes_.size();
    if (count == 0) throw UsageError("there is nothing to study; give an ENTRY, a graph, --suite or --scaling");
    if (count > 1 && !(trace_.empty() && saved_graph_.empty())) {
      throw UsageError(fmt::format("--trace and --save-graph take one program, and there are {}", count));
    }
    for (const Program& program : programs) {
      if (measures_ && is_graph_file(program.row.entry)) {
        throw UsageError(fmt::format("--measure needs a program to run, and {} is a graph", program.row.entry));
      }
    }
    layout_.is_list = count > 1 || programs_.has_suite() || !sizes_.empty();
  }

  static bool is_graph_file(const std::string& path) {
    return extension_of(path) == ".json" || extension_of(path) == ".stg";
  }

  /// A build that stops early has no bodies, or only those of the front end, which take no steps.
  void require_work(const Program& program) const {
    const core::Emit emit = program.options.emit;
    if (emit >= core::Emit::residual || (emit >= core::Emit::syntax && capture_.unit != sim::Unit::steps)) return;
    throw UsageError(fmt::format("{}: `emit` stops the build before there is work to study; give --emit code{}",
                                 program.row.name,
                                 emit >= core::Emit::syntax ? ", or --cost time to study the front end" : ""));
  }

  void study_file(const sim::Case& row) {
    try {
      const auto read = extension_of(row.entry) == ".stg" ? sim::read_stg_graph : sim::read_json_graph;
      const sim::TaskGraph graph = read(read_file(row.entry));
      add(row.name, graph, model_for_spiral(model_));
    } catch (const sim::BadGraph& error) {
      throw UsageError(fmt::format("{}: {}", row.entry, reports::printable(error.what())));
    }
  }

  /// `scratch` is left out of positions, so that the reports are the same from run to run.
  void study_program(const Program& program, std::string_view scratch = {}) {
    require_work(program);
    const sched::Workload workload = workload_for(program.options);
    sim::Capture capture = sim::capture(workload, capture_);
    const sched::Outcome& outcome = capture.execution.outcome;
    if (outcome.status != "ok") {
      studies_.emplace_back().name = program.row.name;
      studies_.back().status = outcome.status;
      if (outcome.status == program.row.status && trace_.empty() && saved_graph_.empty()) return;
      write_error_stream(outcome.diagnostics);
      has_failure_ = true;
      return;
    }
    for (sim::Origin& origin : capture.graph.origins) {
      for (std::string* text : {&origin.name, &origin.position}) {
        if (const std::size_t at = text->find(scratch); at != std::string::npos) text->erase(0, at + scratch.size());
      }
    }
    sim::StudyOptions model = model_for_spiral(model_);
    model.alternatives = alternatives_to(program.options, capture, capture_);
    sim::Study& study = add(program.row.name, capture.graph, model);
    if (measures_) study.measurements = sim::measure(workload, study, policies::core_count(), capture_.repeat);
  }

  void study_generated() {
    for (const core::generate::Shape shape : shapes_) {
      for (const std::size_t modules : sizes_) {
        const sim::ScratchFolder folder;
        recipe_.shape = shape;
        recipe_.modules = modules;
        Program program{{}, programs_.settings().options_for(write_package(recipe_, folder.path()))};
        program.row.name = fmt::format("{}, {} module{}", core::generate::shape_names[static_cast<std::size_t>(shape)],
                                       reports::grouped(modules), modules == 1 ? "" : "s");
        study_program(program, folder.path().filename().string() + '/');
      }
    }
  }

  sim::Study& add(const std::string& name, const sim::TaskGraph& graph, const sim::StudyOptions& model) {
    studies_.push_back(sim::study(graph, model));
    studies_.back().name = name;
    if (!saved_graph_.empty()) write_file(saved_graph_, sim::json_text(graph));
    return studies_.back();
  }

  ProgramFlags programs_;
  sim::StudyOptions model_;
  /// What the front end spends is no evaluator's step.
  sim::CaptureOptions capture_ = {.repeat = 5, .stepless_phases = {"analyze"}};
  bool measures_ = false;

  std::vector<std::size_t> sizes_;
  std::vector<core::generate::Shape> shapes_ = {core::generate::Shape::independent};
  core::generate::Recipe recipe_;

  reports::StudyLayout layout_;
  std::string json_;
  std::string markdown_;
  std::string html_;
  std::string trace_;
  std::string saved_graph_;

  std::vector<sim::Study> studies_;
  bool has_failure_ = false;
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace hopacsota::cli

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/shared_flags.h"
#include "driver/programs.h"
#include "driver/study/packages.h"
#include "driver/study/studies.h"
#include "os/files.h"
#include "reports/study.h"
#include "sim/graph/baseline.h"
#include "sim/graph/graph_files.h"
#include "tool/version.h"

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
    declare_model(flags.group("The model"));
    declare_scaling(flags.group("Generated programs"));
    declare_gate(flags.group("Against an earlier study, and as a gate"));
    declare_reports(flags.group("Reports (`-` is stdout, in place of the table)"));
  }

  ExitCode run() override {
    const std::vector<os::NamedPath> outputs = {{"--json", json_}, {"--csv", csv_},     {"--markdown", markdown_},
                                                {"--html", html_}, {"--trace", trace_}, {"--save-graph", saved_graph_}};
    selection_.require_safe(outputs);
    for (const os::NamedPath& output : outputs) os::require_apart({{"--baseline", baseline_}, output});
    const std::vector<driver::Program> programs = selection_.programs();
    require_sense(programs);
    std::vector<sim::EarlierStudy> baseline;
    with_baseline([&] { baseline = reports::read_studies_json(os::read_file(baseline_)); });
    const bool has_details = !layout_.is_list || layout_.has_details;
    request_.model.wants_timeline = !trace_.empty() || (!html_.empty() && has_details);
    request_.names_inlined = has_details || !json_.empty() || !saved_graph_.empty();
    request_.model.wants_bodies = request_.capture.wants_keys = !csv_.empty();
    request_.needs_graph = !trace_.empty() || !saved_graph_.empty();
    if (!saved_graph_.empty())
      request_.on_graph = [&](const sim::TaskGraph& graph) { os::write_file(saved_graph_, sim::json_text(graph)); };
    driver::Studies found = driver::run_studies(programs, request_, selection_.settings);
    std::vector<sim::Study>& studies = found.studies;
    os::write_error_stream(found.diagnostics);
    with_baseline([&] { sim::compare_with(baseline, studies); });
    const bool holds = sim::hold_to(limits_, studies);
    layout_.has_baseline = !baseline_.empty();

    if (!json_.empty()) os::write_file(json_, reports::studies_json(studies, layout_.is_list, commit()));
    if (!csv_.empty()) os::write_file(csv_, reports::bodies_csv(studies));
    if (!markdown_.empty()) os::write_file(markdown_, reports::markdown_text(reports::document_of(studies, layout_)));
    if (!html_.empty()) os::write_file(html_, reports::studies_html(studies, layout_, version_line()));
    if (!trace_.empty() && studies.front().status == "ok")
      os::write_file(trace_, reports::study_trace(studies.front()));
    if (std::ranges::none_of(outputs, os::is_standard_output, &os::NamedPath::path)) {
      os::write_file("-", reports::terminal_text(reports::document_of(studies, layout_)));
    }
    os::write_error_stream(reports::breaches_text(studies));
    return found.has_failure || !holds ? ExitCode::failed : ExitCode::fine;
  }

 private:
  static std::vector<std::size_t> parse_counts(const std::string& text, std::uint64_t most) {
    std::vector<std::size_t> counts;
    for (const std::string& item : parse_list(text)) counts.push_back(parse_count(item, 1, most));
    return counts;
  }

  void with_baseline(const std::function<void()>& use) const {
    try {
      if (!baseline_.empty()) use();
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("--baseline {}: {}", baseline_, reports::printable(error.what())));
    }
  }

  void declare_gate(Flags flags) {
    flags.text({"--baseline", "FILE", "What `study --json` wrote earlier, to compare with"}, baseline_);
    flags.read({"--max-span-growth", "PERCENT", "Fail if a span is more than this much longer than the baseline's"},
               [this](std::string_view value) {
                 limits_.most_span_growth = parse_real(value.substr(0, value.size() - value.ends_with('%'))) / 100;
               });
    flags.read({"--min-parallelism", "RATIO", "Fail if a whole build's W/S is below this"},
               [this](const std::string& value) { limits_.least_parallelism = parse_real(value); });
  }

  void declare_model(Flags flags) {
    constexpr std::uint64_t most_workers = 1'000'000;
    constexpr std::uint64_t most_fork_cost = 1'000'000'000;
    flags.read({"--cost", "steps|time", "Counted steps, which repeat exactly, or measured time (default: steps)"},
               [this](const std::string& value) {
                 request_.capture.unit =
                     parse_choice(value, {"steps", "time"}) == 0 ? sim::Unit::steps : sim::Unit::nanoseconds;
               });
    flags.read({"--workers", "LIST", "The numbers of workers to simulate (default: 1,2,4,8)"},
               [this](const std::string& value) { request_.model.workers = parse_counts(value, most_workers); });
    const std::string priorities = "critical-path, fifo, leaves-first, id, random:SEED";
    flags.read({"--priority", "LIST",
                "Which ready body a free worker takes (default: the first); several are compared: " + priorities},
               [this, priorities](const std::string& value) {
                 std::vector<sim::Priority>& listed = request_.model.compared_priorities = {};
                 for (const std::string& item : parse_list(value)) {
                   const std::optional<sim::Priority> priority = sim::parse_priority(item);
                   if (!priority) throw UsageError(fmt::format("`{}` is not one of: {}", item, priorities));
                   listed.push_back(*priority);
                 }
                 request_.model.priority = listed.front();
               });
    flags.number({"--fork-cost", "N", "What a fork costs its caller, in steps or nanoseconds"},
                 request_.model.fork_cost, 0, most_fork_cost);
    flags.read(
        {"--cutoff", "LIST", "Bodies that cost less run in their caller's place (default: 0); several are compared"},
        [this](const std::string& value) {
          std::vector<sim::Cost>& listed = request_.model.compared_cutoffs = {};
          for (const std::string& item : parse_list(value)) listed.push_back(parse_count(item));
          request_.model.cutoff = listed.front();
        });
    flags.read({"--policy", "POLICY", policy_help("The schedule of the studied build (default: inline)")},
               [this](const std::string& value) { request_.capture.policy = driver::parse_policy(value); });
    flags.toggle("--measure", "Also run on real threads, at the worker counts that this machine has",
                 request_.measures);
    flags.number({"--repeat", "N", "How many builds to make, wherever time is measured"}, request_.capture.repeat, 1);
  }

  void declare_scaling(Flags flags) {
    flags.read({"--scaling", "LIST", "Study generated packages with these numbers of modules, such as 10,100,1000"},
               [this](const std::string& value) { request_.sizes = parse_counts(value, driver::most_modules); });
    flags.read({"--shape", "LIST", "Their shapes (default: independent): " + driver::shape_spellings()},
               [this](const std::string& value) {
                 request_.shapes.clear();
                 for (const std::string& item : parse_list(value)) request_.shapes.push_back(driver::parse_shape(item));
               });
    declare_recipe(flags, request_.recipe);
  }

  void declare_reports(Flags flags) {
    flags.toggle("--details", "After the summary of several programs, show each in full", layout_.has_details);
    flags.text({"--json", "FILE", "Everything, as JSON"}, json_);
    flags.text({"--csv", "FILE", "A row for each body"}, csv_);
    flags.text({"--markdown", "FILE", "The tables, as Markdown"}, markdown_);
    flags.text({"--html", "FILE", "One page with charts, which works offline"}, html_);
    flags.text({"--trace", "FILE", "The simulated schedule on the most workers, for Perfetto"}, trace_);
    flags.text({"--save-graph", "FILE", "The task graph, as JSON that `study` reads back"}, saved_graph_);
  }

  void require_sense(const std::vector<driver::Program>& programs) {
    if (limits_.most_span_growth && baseline_.empty())
      throw UsageError("--max-span-growth needs --baseline, the JSON of an earlier study");
    if (request_.is_together && (programs.empty() || !request_.sizes.empty()))
      throw UsageError("--together takes entries, folders and suites, and no --scaling");
    const std::size_t count =
        (request_.is_together ? 1 : programs.size()) + request_.sizes.size() * request_.shapes.size();
    if (count == 0) throw UsageError("there is nothing to study; give an ENTRY, a graph, --suite or --scaling");
    if (count > 1 && !(trace_.empty() && saved_graph_.empty())) {
      throw UsageError(fmt::format("--trace and --save-graph take one program, and there are {}", count));
    }
    layout_.is_list = count > 1 || (selection_.is_list() && !request_.is_together) || !request_.sizes.empty();
  }

  driver::Selection selection_;
  driver::StudyRequest request_;
  reports::StudyLayout layout_;
  sim::StudyLimits limits_;
  std::string baseline_;
  std::string json_;
  std::string csv_;
  std::string markdown_;
  std::string html_;
  std::string trace_;
  std::string saved_graph_;
};

}  // namespace

std::unique_ptr<Command> make_study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace hopacsota::cli

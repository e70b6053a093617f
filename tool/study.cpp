#include "tool/study.h"

#include <fmt/core.h>

#include "reports/format/prose.h"
#include "sim/graph/graph_files.h"
#include "tool/shared_flags.h"
#include "tool/terminal.h"

namespace hopacsota::tool {

void Study::declare(Flags& flags) {
  declare_model(flags.group("The model"));
  declare_gate(flags.group("Against an earlier study, and as a gate"));
  declare_reports(flags.group("Reports (`-` is stdout, in place of the table)"));
}

std::vector<os::NamedPath> Study::outputs() const {
  return {{"--json", json_}, {"--csv", csv_},     {"--markdown", markdown_},
          {"--html", html_}, {"--trace", trace_}, {"--save-graph", saved_graph_}};
}

ExitCode Study::run(const Circumstances& circumstances, const std::function<Studies()>& study_all) {
  require_sense(circumstances.programs);
  layout_.is_list = circumstances.programs > 1 || circumstances.is_list;
  std::vector<sim::EarlierStudy> baseline;
  with_baseline([&] { baseline = reports::read_studies_json(os::read_file(baseline_)); });
  const bool has_details = !layout_.is_list || layout_.has_details;
  plan_.model.wants_timeline = !trace_.empty() || (!html_.empty() && has_details);
  plan_.names_inlined = has_details || !json_.empty() || !saved_graph_.empty();
  plan_.model.wants_bodies = plan_.capture.wants_keys = !csv_.empty();
  plan_.needs_graph = !trace_.empty() || !saved_graph_.empty();
  if (!saved_graph_.empty())
    plan_.on_graph = [&](const sim::TaskGraph& graph) { os::write_file(saved_graph_, sim::json_text(graph)); };
  Studies found = study_all();
  std::vector<sim::Study>& studies = found.studies;
  os::write_error_stream(found.diagnostics);
  with_baseline([&] { sim::compare_with(baseline, studies); });
  const bool holds = sim::hold_to(limits_, studies);
  layout_.has_baseline = !baseline_.empty();

  if (!json_.empty()) os::write_file(json_, reports::studies_json(studies, layout_.is_list, circumstances.commit));
  if (!csv_.empty()) os::write_file(csv_, reports::bodies_csv(studies));
  if (!markdown_.empty()) os::write_file(markdown_, reports::markdown_text(reports::document_of(studies, layout_)));
  if (!html_.empty()) os::write_file(html_, reports::studies_html(studies, layout_, circumstances.version_line));
  if (!trace_.empty() && studies.front().status == "ok") os::write_file(trace_, reports::study_trace(studies.front()));
  print(reports::terminal_text(reports::document_of(studies, layout_)), outputs(), Displaced::dropped);
  os::write_error_stream(reports::breaches_text(studies));
  return found.has_failure || !holds ? ExitCode::failed : ExitCode::fine;
}

void Study::require_sense(std::size_t programs) const {
  for (const os::NamedPath& output : outputs()) os::require_apart({{"--baseline", baseline_}, output});
  if (limits_.most_span_growth && baseline_.empty())
    throw UsageError("--max-span-growth needs --baseline, the JSON of an earlier study");
  if (programs > 1 && !(trace_.empty() && saved_graph_.empty()))
    throw UsageError(fmt::format("--trace and --save-graph take one program, and there are {}", programs));
}

void Study::with_baseline(const std::function<void()>& use) const {
  try {
    if (!baseline_.empty()) use();
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--baseline {}: {}", baseline_, reports::printable(error.what())));
  }
}

void Study::declare_gate(Flags flags) {
  flags.text({"--baseline", "FILE", "What `study --json` wrote earlier, to compare with"}, baseline_);
  flags.read({"--max-span-growth", "PERCENT", "Fail if a span is more than this much longer than the baseline's"},
             [this](std::string_view value) {
               limits_.most_span_growth = parse_real(value.substr(0, value.size() - value.ends_with('%'))) / 100;
             });
  flags.read({"--min-parallelism", "RATIO", "Fail if a whole build's W/S is below this"},
             [this](const std::string& value) { limits_.least_parallelism = parse_real(value); });
}

void Study::declare_model(Flags flags) {
  constexpr std::uint64_t most_workers = 1'000'000;
  constexpr std::uint64_t most_fork_cost = 1'000'000'000;
  flags.read(
      {"--cost", "steps|time", "Counted steps, which repeat exactly, or measured time (default: steps)"},
      [this](const std::string& value) {
        plan_.capture.unit = parse_choice(value, {"steps", "time"}) == 0 ? sim::Unit::steps : sim::Unit::nanoseconds;
      });
  flags.read({"--workers", "LIST", "The numbers of workers to simulate (default: 1,2,4,8)"},
             [this](const std::string& value) { plan_.model.workers = parse_counts(value, most_workers); });
  const std::string priorities = "critical-path, fifo, leaves-first, id, random:SEED";
  flags.read({"--priority", "LIST",
              "Which ready body a free worker takes (default: the first); several are compared: " + priorities},
             [this, priorities](const std::string& value) {
               std::vector<sim::Priority>& listed = plan_.model.compared_priorities = {};
               for (const std::string& item : parse_list(value)) {
                 const std::optional<sim::Priority> priority = sim::parse_priority(item);
                 if (!priority) throw UsageError(fmt::format("`{}` is not one of: {}", item, priorities));
                 listed.push_back(*priority);
               }
               plan_.model.priority = listed.front();
             });
  flags.number({"--fork-cost", "N", "What a fork costs its caller, in steps or nanoseconds"}, plan_.model.fork_cost, 0,
               most_fork_cost);
  flags.read(
      {"--cutoff", "LIST", "Bodies that cost less run in their caller's place (default: 0); several are compared"},
      [this](const std::string& value) {
        std::vector<sim::Cost>& listed = plan_.model.compared_cutoffs = {};
        for (const std::string& item : parse_list(value)) listed.push_back(parse_count(item));
        plan_.model.cutoff = listed.front();
      });
  flags.read({"--policy", "POLICY", policy_help("The schedule of the studied build (default: inline)")},
             [this](const std::string& value) { plan_.capture.policy = parse_policy(value); });
  flags.toggle("--measure", "Also run on real threads, at the worker counts that this machine has", plan_.measures);
  flags.number({"--repeat", "N", "How many builds to make, wherever time is measured"}, plan_.capture.repeat, 1);
}

void Study::declare_reports(Flags flags) {
  flags.toggle("--details", "After the summary of several programs, show each in full", layout_.has_details);
  flags.text({"--json", "FILE", "Everything, as JSON"}, json_);
  flags.text({"--csv", "FILE", "A row for each body"}, csv_);
  flags.text({"--markdown", "FILE", "The tables, as Markdown"}, markdown_);
  flags.text({"--html", "FILE", "One page with charts, which works offline"}, html_);
  flags.text({"--trace", "FILE", "The simulated schedule on the most workers, for Perfetto"}, trace_);
  flags.text({"--save-graph", "FILE", "The task graph, as JSON that `study` reads back"}, saved_graph_);
}

}  // namespace hopacsota::tool

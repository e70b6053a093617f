#include "driver/study/studies.h"

#include <fmt/core.h>

#include <set>

#include "driver/dialect_hint.h"
#include "driver/study/inlined.h"
#include "driver/study/packages.h"
#include "driver/study/techniques.h"
#include "driver/study/weights.h"
#include "driver/workloads.h"
#include "os/scratch_folder.h"
#include "policies/policies.h"
#include "reports/format/prose.h"
#include "sim/explore/difference.h"
#include "sim/graph/graph_files.h"
#include "sim/graph/measure.h"

namespace hopacsota::driver {
namespace {

/// Takes a scratch folder out of names and positions, so that the reports are the same from run to run.
void leave_out(std::string_view folder, sim::TaskGraph& graph) {
  const auto shorten = [&](std::string& text) {
    if (const std::size_t at = text.find(folder); at != std::string::npos) text.erase(0, at + folder.size());
  };
  for (sim::Origin& origin : graph.origins) {
    shorten(origin.name);
    shorten(origin.position);
    for (sim::Inlined& function : origin.inlined) shorten(function.position);
  }
  if (!graph.whole_build) return;
  auto whole_build = std::make_shared<sim::TaskGraph>(*graph.whole_build);
  leave_out(folder, *whole_build);
  graph.whole_build = std::move(whole_build);
}

class Student {
 public:
  Student(const StudyRequest& request, const Settings& settings) : request_(request), settings_(settings) {}

  Studies study(const std::vector<Program>& programs) && {
    for (const Program& program : programs) {
      const std::string& entry = program.row.entry;
      if (is_graph_file(entry) && (request_.measures || request_.is_together)) {
        throw UsageError(fmt::format("{} needs a program to run, and {} is a graph",
                                     request_.measures ? "--measure" : "--together", entry));
      }
      if (!is_graph_file(entry) && !entry.ends_with(".spi") && !entry.ends_with(".spir")) {
        os::read_file(entry);
        throw UsageError(fmt::format("{} is no Spiral module (.spi or .spir) and no graph (.json or .stg)", entry));
      }
    }
    if (request_.is_together) {
      study_together(programs);
    } else {
      for (const Program& program : programs) {
        if (is_graph_file(program.row.entry)) {
          study_file(program.row);
        } else {
          study_program(with_one_spelling(program));
        }
      }
    }
    study_generated();
    return std::move(result_);
  }

 private:
  static bool is_graph_file(const std::string& path) {
    return os::extension_of(path) == ".json" || os::extension_of(path) == ".stg";
  }

  /// The folders decide how the positions in other packages are spelled.
  static Program with_one_spelling(Program program) {
    core::BuildOptions& options = program.options;
    options.entry = spelled_like(options.entry, options.entry);
    if (!options.core_directory.empty()) options.core_directory = spelled_like(options.entry, options.core_directory);
    for (std::string& folder : options.package_directories) folder = spelled_like(options.entry, folder);
    return program;
  }

  /// A build that stops early has no bodies, or only those of the front end, which take none of the evaluator's steps.
  void require_work(const Program& program) const {
    const core::Emit emit = program.options.emit;
    if (request_.is_together && emit < core::Emit::types)
      throw UsageError("--together needs an --emit of types or later");
    if (emit >= core::Emit::residual || (emit >= core::Emit::syntax && request_.capture.unit != sim::Unit::steps))
      return;
    throw UsageError(fmt::format("{}: `emit` stops the build before there is work to study; give --emit code{}",
                                 program.row.name,
                                 emit >= core::Emit::syntax ? ", or --cost time to study the front end" : ""));
  }

  void study_file(const sim::Case& row) {
    try {
      const auto read = os::extension_of(row.entry) == ".stg" ? sim::read_stg_graph : sim::read_json_graph;
      const sim::TaskGraph graph = read(os::read_file(row.entry));
      add(row.name, graph, model_for_spiral(request_.model));
    } catch (const sim::BadGraph& error) {
      throw UsageError(fmt::format("{}: {}", row.entry, reports::printable(error.what())));
    }
  }

  /// `scratch` is the folder of a generated package, which ends by construction, however large it is.
  void study_program(const Program& program, std::string_view scratch = {}) {
    require_work(program);
    core::BuildOptions options = program.options;
    if (core::Limits& limits = options.limits; !scratch.empty())
      limits.bodies = limits.build_steps = limits.build_mebibytes = UINT64_MAX >> 20;
    sim::Capture capture = capture_program(options, request_.capture);
    const sched::Outcome& outcome = capture.execution.outcome;
    if (outcome.status != "ok") return report_unbuilt(program, outcome);
    capture.graph.settings = named_settings(program.options);
    if (request_.names_inlined) {
      const bool has_steps = request_.capture.unit == sim::Unit::steps;
      name_inlined_functions(options, has_steps ? capture.graph.shape.work() : capture.execution.statistics.steps,
                             capture.graph);
    }
    if (!scratch.empty()) leave_out(scratch, capture.graph);
    sim::StudyOptions model = model_for_spiral(request_.model);
    model.alternatives = alternatives_to(options, capture, request_.capture);
    sim::Study& study = add(program.row.name, capture.graph, model);
    if (request_.measures)
      sim::add_measurements(workload_for(options), study, policies::core_count(), request_.capture.repeat);
  }

  void report_unbuilt(const Program& program, const sched::Outcome& outcome) {
    const bool is_expected = outcome.status == program.row.status && !request_.needs_graph;
    if (!request_.is_together || !program.options.other_entries.empty()) {
      sim::Study& study = result_.studies.emplace_back();
      study.name = program.row.name;
      study.status = outcome.status;
      study.settings = named_settings(program.options);
    } else {
      result_.diagnostics +=
          reports::indented(fmt::format("note: {} is left out: {}", program.row.name, outcome.status), "");
    }
    if (is_expected) return;
    result_.has_failure = true;
    // The first lines say what the error is and where. Its trace differs from program to program.
    const std::size_t error = std::min(outcome.diagnostics.find("error["), outcome.diagnostics.size());
    if (shown_
            .insert(error == outcome.diagnostics.size() ? outcome.diagnostics
                                                        : sim::excerpt(outcome.diagnostics.substr(error), "", 2))
            .second)
      result_.diagnostics += outcome.diagnostics + dialect_hint(program.options, outcome.status);
  }

  /// One failure would end the whole build, so each program is first built alone.
  void study_together(const std::vector<Program>& programs) {
    std::optional<Program> whole;
    for (const Program& named : programs) {
      const Program program = with_one_spelling(named);
      if (named_settings(program.options) != named_settings(with_one_spelling(programs[0]).options)) {
        throw UsageError(fmt::format("--together makes one build, and the settings of {} are not those of {}",
                                     program.row.name, programs[0].row.name));
      }
      const sched::Outcome outcome = sched::execute(workload_for(program.options), parse_policy("tbb")).outcome;
      if (outcome.status != "ok") {
        report_unbuilt(program, outcome);
      } else if (whole) {
        whole->options.other_entries.push_back(program.options.entry);
      } else {
        whole = program;
      }
    }
    if (!whole) throw UsageError(result_.diagnostics + "--together: none of the programs builds");
    if (const std::size_t others = whole->options.other_entries.size(); others > 0)
      whole->row.name += fmt::format(" and {}, as one build", reports::counted(others, "more program"));
    study_program(*whole);
  }

  void study_generated() {
    for (const generate::Shape shape : request_.shapes) {
      for (const std::size_t modules : request_.sizes) {
        const os::ScratchFolder folder;
        generate::Recipe recipe = request_.recipe;
        recipe.shape = shape;
        recipe.modules = modules;
        Program program{{}, settings_.options_for(write_package(recipe, folder.path()))};
        program.row.name = fmt::format("{}, {} module{}", generate::shape_names[static_cast<std::size_t>(shape)],
                                       reports::grouped(modules), modules == 1 ? "" : "s");
        study_program(program, folder.path().filename().string() + '/');
        if (result_.studies.back().status != "ok") continue;
        result_.studies.back().series = generate::shape_names[static_cast<std::size_t>(shape)];
        result_.studies.back().size = modules;
      }
    }
  }

  sim::Study& add(const std::string& name, const sim::TaskGraph& graph, const sim::StudyOptions& model) {
    result_.studies.push_back(sim::study(graph, model));
    result_.studies.back().name = name;
    if (request_.on_graph) request_.on_graph(graph);
    return result_.studies.back();
  }

  const StudyRequest& request_;
  const Settings& settings_;
  Studies result_;
  std::set<std::string> shown_;
};

}  // namespace

Studies run_studies(const std::vector<Program>& programs, const StudyRequest& request, const Settings& settings) {
  return Student(request, settings).study(programs);
}

}  // namespace hopacsota::driver

#include "driver/study/studies.h"

#include <fmt/core.h>
#include "driver/study/packages.h"
#include "driver/study/techniques.h"
#include "driver/workloads.h"
#include "os/scratch_folder.h"
#include "policies/policies.h"
#include "reports/format/table.h"
#include "sim/graph/graph_files.h"
#include "sim/graph/measure.h"

namespace hopacsota::driver {
namespace {

class Student {
 public:
  Student(const StudyRequest& request, const Settings& settings) : request_(request), settings_(settings) {}

  Studies study(const std::vector<Program>& programs) && {
    for (const Program& program : programs) {
      if (request_.measures && is_graph_file(program.row.entry))
        throw UsageError(fmt::format("--measure needs a program to run, and {} is a graph", program.row.entry));
    }
    for (const Program& program : programs) {
      if (is_graph_file(program.row.entry)) {
        study_file(program.row);
      } else {
        study_program(program);
      }
    }
    study_generated();
    return std::move(result_);
  }

 private:
  static bool is_graph_file(const std::string& path) {
    return os::extension_of(path) == ".json" || os::extension_of(path) == ".stg";
  }

  /// A build that stops early has no bodies, or only those of the front end, which take no steps.
  void require_work(const Program& program) const {
    const core::Emit emit = program.options.emit;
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

  /// `scratch` is left out of positions, so that the reports are the same from run to run.
  void study_program(const Program& program, std::string_view scratch = {}) {
    require_work(program);
    const sched::Workload workload = workload_for(program.options);
    sim::Capture capture = sim::capture(workload, request_.capture);
    const sched::Outcome& outcome = capture.execution.outcome;
    if (outcome.status != "ok") {
      result_.studies.emplace_back().name = program.row.name;
      result_.studies.back().status = outcome.status;
      if (outcome.status == program.row.status && !request_.needs_graph) return;
      result_.diagnostics += outcome.diagnostics;
      result_.has_failure = true;
      return;
    }
    for (sim::Origin& origin : capture.graph.origins) {
      for (std::string* text : {&origin.name, &origin.position}) {
        if (const std::size_t at = text->find(scratch); at != std::string::npos) text->erase(0, at + scratch.size());
      }
    }
    sim::StudyOptions model = model_for_spiral(request_.model);
    model.alternatives = alternatives_to(program.options, capture, request_.capture);
    sim::Study& study = add(program.row.name, capture.graph, model);
    if (request_.measures)
      study.measurements = sim::measure(workload, study, policies::core_count(), request_.capture.repeat);
  }

  void study_generated() {
    for (const generate::Shape shape : request_.shapes) {
      for (const std::size_t modules : request_.sizes) {
        const os::ScratchFolder folder;
        generate::Recipe recipe = request_.recipe;
        recipe.shape = shape;
        recipe.modules = modules;
        Program program{{}, settings_.options_for(write_package(recipe, folder.path()))};
        // It ends by construction, however large it is.
        core::Limits& limits = program.options.limits;
        limits.bodies = limits.build_steps = limits.build_mebibytes = UINT64_MAX >> 20;
        program.row.name = fmt::format("{}, {} module{}", generate::shape_names[static_cast<std::size_t>(shape)],
                                       reports::grouped(modules), modules == 1 ? "" : "s");
        study_program(program, folder.path().filename().string() + '/');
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
};

}  // namespace

Studies run_studies(const std::vector<Program>& programs, const StudyRequest& request, const Settings& settings) {
  return Student(request, settings).study(programs);
}

}  // namespace hopacsota::driver

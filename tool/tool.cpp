#include "tool/tool.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "policies/policies.h"
#include "sched/interrupt.h"
#include "sim/graph/measure.h"
#include "tool/check.h"
#include "tool/explain.h"
#include "tool/study.h"

namespace hopacsota::tool {
namespace {

std::string commit_of(const Tool& tool) {
  return tool.version.empty() ? std::string(commit()) : fmt::format("{} on hopacsota {}", tool.version, commit());
}

std::string check_command(const std::string& name, const std::string& policies) {
  return fmt::format("{} check {} --policies {}", own_command(), shell_word(name), shell_word(policies));
}

std::string command_to_repeat(const std::string& name, const sim::Failure& failure) {
  return check_command(name, policies_to_repeat(failure)) + repeat_flag(failure);
}

/// A command whose arguments name a tool's workloads.
class ToolCommand : public Command {
 protected:
  explicit ToolCommand(const Tool& tool) : tool_(tool) {}

  const Tool& tool() const { return tool_; }
  const std::vector<std::string>& arguments() const { return arguments_; }

  void declare_workloads(Flags& flags) {
    const std::string listed = fmt::format("{} (default: all)", fmt::join(known_names(), ", "));
    flags.arguments("WORKLOAD",
                    tool_.workloads.empty() ? "What to load" : (tool_.load ? "What to load, or " : "") + listed,
                    arguments_);
  }

  void require_safe(const std::vector<os::NamedPath>& outputs) const {
    os::require_apart(outputs);
    for (const os::NamedPath& output : outputs) {
      for (const std::string& argument : arguments_) os::require_apart({{"an argument", argument}, output});
      os::require_writable(output.path);
    }
  }

  std::vector<std::string> chosen_names() const {
    std::vector<std::string> known = known_names();
    for (const std::string& name : known) {
      if (std::ranges::count(known, name) > 1 || name.empty() || name[0] == '-')
        throw std::logic_error(
            fmt::format("a workload needs a name of its own that is no flag, and `{}` is none", name));
    }
    if (arguments_.empty() && known.empty()) throw UsageError("name a WORKLOAD");
    if (arguments_.empty()) return known;
    for (const std::string& argument : arguments_) {
      if (!tool_.load) parse_choice(argument, {known.begin(), known.end()});
    }
    return arguments_;
  }

  sched::Workload workload_named(const std::string& name) const {
    const auto known = std::ranges::find(tool_.workloads, name, &NamedWorkload::name);
    if (known != tool_.workloads.end()) return known->workload;
    try {
      return tool_.load(name);
    } catch (const sched::Interrupted&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("cannot load {}: {}", name, error.what()));
    } catch (...) {
      throw UsageError(fmt::format("cannot load {}: an exception that is no std::exception", name));
    }
  }

 private:
  std::vector<std::string> known_names() const {
    std::vector<std::string> names;
    names.reserve(tool_.workloads.size());
    for (const NamedWorkload& each : tool_.workloads) names.push_back(each.name);
    return names;
  }

  const Tool& tool_;
  std::vector<std::string> arguments_;
};

class ToolCheck final : public ToolCommand {
 public:
  explicit ToolCheck(const Tool& tool) : ToolCommand(tool) {}

  void declare(Flags& flags) override {
    declare_workloads(flags);
    check_.declare(flags);
  }

  ExitCode run() override {
    require_safe(check_.outputs());
    if (check_.merges()) return check_.report(check_.merge(arguments()));
    std::vector<CheckedProgram> programs;
    for (const std::string& name : chosen_names()) {
      const auto reproduce = std::bind_front(command_to_repeat, name);
      programs.push_back(
          {{.name = name, .prepare = [this, name] { return workload_named(name); }, .reproduce = reproduce}});
    }
    return check_.report(check_.sweep(programs, {.commit = commit_of(tool())}));
  }

 private:
  Check check_;
};

class ToolExplain final : public ToolCommand {
 public:
  explicit ToolExplain(const Tool& tool) : ToolCommand(tool) {}

  void declare(Flags& flags) override {
    declare_workloads(flags);
    explain_.declare(flags);
  }

  ExitCode run() override {
    require_safe(explain_.outputs());
    const std::vector<std::string> names = chosen_names();
    if (names.size() != 1)
      throw UsageError(fmt::format("explain takes one workload; name one of: {}", fmt::join(names, ", ")));
    const auto prepare = [&] {
      const sched::Workload workload = workload_named(names[0]);
      const auto reproduce = [&](const std::string& policy, bool /*has_error*/) {
        return check_command(names[0], policy);
      };
      return ExplainedProgram{names[0], workload, workload, reproduce};
    };
    return explain_.run(prepare, commit_of(tool()));
  }

 private:
  Explain explain_;
};

class ToolStudy final : public ToolCommand {
 public:
  explicit ToolStudy(const Tool& tool) : ToolCommand(tool) {}

  void declare(Flags& flags) override {
    declare_workloads(flags);
    flags.read({"--timeout", "TIME", "One build that takes this long has hung (default: 10m)"},
               [this](const std::string& value) { timeout_ = parse_seconds(value); });
    study_.declare(flags);
  }

  ExitCode run() override {
    require_safe(study_.outputs());
    const std::vector<std::string> names = chosen_names();
    const auto study_all = [&] {
      Studies found;
      for (const std::string& name : names) add_study(name, found);
      return found;
    };
    return study_.run({names.size(), false, commit_of(tool()), version_line()}, study_all);
  }

 private:
  /// Leaves a study at whichever of its builds fails.
  struct FailedBuild {
    sched::Outcome outcome;
  };

  void add_study(const std::string& name, Studies& found) const {
    const sched::Workload workload = sim::catching(workload_named(name));
    const auto watched = [&](const sched::Policy& policy) -> sched::Workload {
      const auto reproduce = [&](const std::string& spelling) {
        return command_to_repeat(name, failure_under(spelling));
      };
      return [build = sim::with_vigil(workload, {name, reproduce, timeout_}, policy)](sched::Engine& engine) {
        sched::Outcome outcome = build(engine);
        if (outcome.status != "ok") throw FailedBuild{std::move(outcome)};
        return outcome;
      };
    };
    sim::Study& study = found.studies.emplace_back();
    try {
      const sim::Capture capture = sim::capture(watched(plan_.capture.policy), plan_.capture);
      study = sim::study(capture.graph, plan_.model);
      study.status = "ok";
      if (plan_.on_graph) plan_.on_graph(capture.graph);
      if (plan_.measures)
        sim::add_measurements(watched(policies::tbb()), study, policies::core_count(), plan_.capture.repeat);
    } catch (const FailedBuild& failed) {
      study = {};
      study.status = failed.outcome.status;
      found.has_failure = true;
      found.diagnostics += failed.outcome.diagnostics;
    }
    study.name = name;
  }

  double timeout_ = 600;
  StudyPlan plan_;
  Study study_{plan_};
};

}  // namespace

int run(int count, const char* const* arguments, const Tool& tool) {
  const std::string name = std::filesystem::path(count > 0 ? arguments[0] : "tool").filename();
  std::vector<Subcommand> subcommands = {
      {"check", "Run workloads under many schedules, and fail if an outcome ever differs",
       [&] { return std::make_unique<ToolCheck>(tool); }},
      {"explain", "Show a schedule, and shrink it if its outcome differs",
       [&] { return std::make_unique<ToolExplain>(tool); }},
      {"study", "Measure how much parallelism a workload has, and what holds it back",
       [&] { return std::make_unique<ToolStudy>(tool); }}};
  const auto is_users_mistake = [](const std::exception& error) {
    return dynamic_cast<const sim::BadGraph*>(&error) != nullptr;
  };
  const std::string version =
      fmt::format("{} on {}", tool.version.empty() ? name : name + ' ' + tool.version, version_line());
  return run_command_line({name, tool.summary, version, std::move(subcommands), is_users_mistake}, count, arguments);
}

}  // namespace hopacsota::tool

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "reports/format/prose.h"
#include "reports/gate.h"

namespace hopacsota::reports {
namespace {

using sim::Verdict;

/// XML has no way to write a control character, so all text is made printable first.
void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

bool is_skipped(const sim::GateResult& result, const Verdict& program) {
  return program.tally.runs == 0 && result.passed(program);
}

/// Readers of JUnit take cases of one name for one test, whose last result hides the others.
std::vector<std::string> distinct_names(const std::vector<Verdict>& programs) {
  std::vector<std::string> names;
  names.reserve(programs.size());
  for (const Verdict& program : programs) names.push_back(printable(program.name));
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, std::size_t> counts;
  for (std::string& name : names) {
    const std::string plain = name;
    if (++counts[plain] == 1) continue;
    while (!taken.insert(name = fmt::format("{} ({})", plain, counts[plain])).second) ++counts[plain];
  }
  return names;
}

void add_case(pugi::xml_node suite, const sim::GateResult& result, const Verdict& program, std::string_view name,
              std::string_view command) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "name", name);
  set(test, "classname", fmt::format("hopacsota.{}", command));
  set(test, "file", program.entry);
  set(test, "time", fmt::format("{:.3f}", program.tally.seconds));
  if (is_skipped(result, program)) set(test.append_child("skipped"), "message", "its runs fall to other shards");
  if (const auto gap = result.gap_of(program)) set(test.append_child("failure"), "message", headline(*gap));
  if (!program.failures.empty()) {
    std::string text;
    for (const sim::Failure& failure : program.failures) text += headline(failure) + '\n' + particulars(failure);
    pugi::xml_node failure = test.append_child("failure");
    set(failure, "message", headline(program.failures.front()));
    failure.text() = indented(text, "").c_str();
  }
  const sched::Coverage& coverage = program.tally.coverage;
  std::string facts =
      fmt::format("runs={} distinct_schedules={} parks={} foreign_claims={} preemptions={}", program.tally.runs,
                  program.distinct_schedules, coverage.parks, coverage.foreign_claims, coverage.preemptions);
  for (const auto& [cause, count] : program.tally.restarts) facts += fmt::format(" restarts.{}={}", cause, count);
  if (program.had_no_choice()) facts += "; warning: it gave the scheduler no choice";
  test.append_child("system-out").text() = printable(facts).c_str();
}

}  // namespace

std::string gate_junit(const sim::GateResult& result, std::string_view command) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  for (pugi::xml_node node : {suites, suite}) {
    set(node, "name", fmt::format("hopacsota {}", command));
    node.append_attribute("tests") = result.programs.size();
    node.append_attribute("failures") = result.failed_programs() + result.unchecked_programs();
    node.append_attribute("errors") = 0;
    set(node, "time", fmt::format("{:.3f}", result.total().seconds));
  }
  suite.append_attribute("skipped") =
      std::ranges::count_if(result.programs, [&](const Verdict& program) { return is_skipped(result, program); });
  pugi::xml_node commit = suite.append_child("properties").append_child("property");
  set(commit, "name", "commit");
  set(commit, "value", result.commit);
  const std::vector<std::string> names = distinct_names(result.programs);
  for (std::size_t index = 0; index < names.size(); ++index)
    add_case(suite, result, result.programs[index], names[index], command);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace hopacsota::reports

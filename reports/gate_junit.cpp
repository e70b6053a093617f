#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "reports/gate.h"
#include "reports/prose.h"

namespace hopacsota::reports {
namespace {

using sim::Verdict;

/// XML has no way to write a control character, so all text is made printable first.
void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

bool is_skipped(const Verdict& program) { return program.tally.runs == 0; }

void add_case(pugi::xml_node suite, const Verdict& program) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "name", program.name);
  set(test, "classname", "hopacsota.check");
  set(test, "file", program.entry);
  set(test, "time", fmt::format("{:.3f}", program.tally.seconds));
  if (is_skipped(program)) set(test.append_child("skipped"), "message", "no run of it was made");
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

std::string gate_junit(const sim::GateResult& result) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  for (pugi::xml_node node : {suites, suite}) {
    set(node, "name", "hopacsota check");
    node.append_attribute("tests") = result.programs.size();
    node.append_attribute("failures") = result.failed_programs();
    node.append_attribute("errors") = 0;
    set(node, "time", fmt::format("{:.3f}", result.total().seconds));
  }
  suite.append_attribute("skipped") = std::ranges::count_if(result.programs, is_skipped);
  pugi::xml_node commit = suite.append_child("properties").append_child("property");
  set(commit, "name", "commit");
  set(commit, "value", result.commit);
  for (const Verdict& program : result.programs) add_case(suite, program);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace hopacsota::reports

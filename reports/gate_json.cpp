#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "reports/format/json_part.h"
#include "reports/format/settings.h"
#include "reports/gate.h"

namespace hopacsota::reports {
namespace {

using sim::GateResult;
using sim::Verdict;

constexpr std::string_view format_name = "hopacsota-check";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t hash_digits = 16;
/// In the order of their enumerations.
constexpr std::array cause_names = {"differs", "unrepeatable", "unexpected", "internal-error"};
constexpr std::array ending_names = {"complete", "out-of-time", "interrupted"};
constexpr std::array gap_names = {"no-schedule", "unfinished-search", "unjudged", "interrupted"};

template <class Enumeration, class Names>
Enumeration named(const Names& names, const std::string& name) {
  const auto found = std::ranges::find(names, std::string_view(name));
  if (found == names.end()) throw std::invalid_argument(fmt::format("`{}` means nothing in a report", name));
  return static_cast<Enumeration>(found - names.begin());
}

void write_tally(const sim::Tally& tally, std::uint64_t schedules, Json& json) {
  json["runs"] = tally.runs;
  json["seconds"] = tally.seconds;
  json["coverage"] = {{"distinct_schedules", schedules},
                      {"choices", tally.coverage.choices},
                      {"parks", tally.coverage.parks},
                      {"foreign_claims", tally.coverage.foreign_claims},
                      {"preemptions", tally.coverage.preemptions},
                      {"restarts", tally.restarts},
                      {"runs_made_twice", tally.repeats},
                      {"threads", tally.threads}};
}

std::map<std::string, std::uint64_t> read_counts(const JsonPart& json) {
  std::map<std::string, std::uint64_t> counts;
  for (const std::string& name : json.keys()) counts[name] = json.at(name).count();
  return counts;
}

sim::Tally read_tally(const JsonPart& json) {
  const JsonPart coverage = json.at("coverage");
  return {json.at("runs").count(),
          coverage.at("runs_made_twice").count(),
          {coverage.at("choices").count(), coverage.at("parks").count(), coverage.at("foreign_claims").count(),
           coverage.at("preemptions").count()},
          read_counts(coverage.at("restarts")),
          coverage.at("threads").count(),
          json.at("seconds").number()};
}

Json policy_json(const sim::PolicyRow& row) {
  return {{"policy", row.policy},
          {"runs", row.runs},
          {"status", row.status},
          {"sha256", row.sha256},
          {"deferred", row.queue.deferred},
          {"max_queue", row.queue.longest_queue},
          {"parks", row.parks},
          {"foreign_claims", row.foreign_claims},
          {"max_nesting", row.queue.deepest_nesting},
          {"restarts", row.restarts},
          {"threads", row.threads}};
}

sim::PolicyRow read_policy(const JsonPart& json) {
  return {json.at("policy").text(),
          json.at("status").text(),
          json.at("sha256").text(),
          json.at("runs").count(),
          {read_counts(json.at("deferred")), json.at("max_queue").count(), json.at("max_nesting").count()},
          json.at("parks").count(),
          json.at("foreign_claims").count(),
          read_counts(json.at("restarts")),
          json.at("threads").count()};
}

Json program_json(const GateResult& result, const Verdict& program) {
  Json json = {{"case", program.name},
               {"entry", program.entry},
               {"status", program.status},
               {"passed", result.passed(program)},
               {"no_choice", program.had_no_choice()},
               {"inputs", program.inputs},
               {"outcome", program.outcome}};
  if (const auto gap = result.gap_of(program)) json["unchecked"] = gap_names.at(static_cast<std::size_t>(*gap));
  write_tally(program.tally, program.distinct_schedules, json);
  if (const auto& search = program.exhaustion) {
    json["exhaustive"] = {{"finished", search->is_finished},
                          {"schedules", search->schedules},
                          {"preemptions", search->preemptions},
                          {"covered_below", search->covered_below}};
  }
  json["settings"] = settings_json(program.settings);
  for (const sim::PolicyRow& row : program.policies) json["policies"].push_back(policy_json(row));
  // Without these, a merge could not tell which schedules two shards have in common.
  if (result.shard.count > 1) {
    std::vector<std::uint64_t> hashes(program.schedules.begin(), program.schedules.end());
    std::ranges::sort(hashes);
    std::string digits;
    for (const std::uint64_t hash : hashes) digits += fmt::format("{:016x}", hash);
    json["schedule_hashes"] = digits;
  }
  return json;
}

Verdict read_program(const JsonPart& json) {
  Verdict program{json.at("case").text(), json.at("entry").text(), json.at("status").text(), read_tally(json)};
  program.distinct_schedules = json.at("coverage").at("distinct_schedules").count();
  program.inputs = json.text_at("inputs");
  program.is_unjudged = json.text_at("unchecked") == "unjudged";
  program.outcome = json.text_at("outcome");
  if (json.contains("exhaustive")) {
    const JsonPart search = json.at("exhaustive");
    program.exhaustion = {search.at("preemptions").count(), search.at("schedules").count(),
                          search.at("covered_below").count(), search.at("finished").truth()};
  }
  if (json.contains("settings")) {
    for (const std::string& name : json.at("settings").keys())
      program.settings.emplace_back(name, json.at("settings").at(name).text());
  }
  if (json.contains("policies")) {
    for (const JsonPart& row : json.at("policies").items()) program.add(read_policy(row));
  }
  const std::string digits = json.text_at("schedule_hashes");
  for (std::size_t offset = 0; offset + hash_digits <= digits.size(); offset += hash_digits) {
    std::uint64_t hash = 0;
    std::from_chars(&digits[offset], &digits[offset] + hash_digits, hash, 16);
    program.schedules.insert(hash);
  }
  return program;
}

GateResult read_result(const JsonPart& json) {
  if (json.text_at("format") != format_name) {
    throw std::invalid_argument("it is not a report of `hopacsota check --json`");
  }
  if (json.at("version").count() != format_version) {
    throw std::invalid_argument(
        fmt::format("its version is {}, and this program reads {}", json.at("version").count(), format_version));
  }
  GateResult result{{},
                    named<GateResult::Ending>(ending_names, json.at("ending").text()),
                    {json.at("shard").at("number").count(), json.at("shard").at("count").count()},
                    json.at("fault").text(),
                    json.at("commit").text(),
                    json.at("sweep").text()};
  for (const JsonPart& program : json.at("programs").items()) result.programs.push_back(read_program(program));
  for (const JsonPart& failure : json.at("failures").items()) {
    const std::size_t index = failure.at("program").count();
    if (index >= result.programs.size()) throw std::invalid_argument("a failure belongs to none of its programs");
    result.programs[index].failures.push_back({named<sim::Failure::Cause>(cause_names, failure.at("cause").text()),
                                               failure.at("policy").text(), failure.at("attempt").count(),
                                               failure.at("detail").text(), failure.at("reproduce").text()});
  }
  return result;
}

}  // namespace

std::string gate_json(const GateResult& result) {
  Json json = {{"format", format_name},
               {"version", format_version},
               {"commit", result.commit},
               {"sweep", result.sweep},
               {"fault", result.fault},
               {"shard", {{"number", result.shard.number}, {"count", result.shard.count}}},
               {"ending", ending_names.at(static_cast<std::size_t>(result.ending))},
               {"passed", result.passed()}};
  write_tally(result.total(), result.distinct_schedules(), json);
  Json failures = Json::array();
  Json programs = Json::array();
  for (const Verdict& program : result.programs) {
    for (const sim::Failure& failure : program.failures) {
      failures.push_back({{"program", programs.size()},
                          {"case", program.name},
                          {"entry", program.entry},
                          {"policy", failure.policy},
                          {"cause", cause_names.at(static_cast<std::size_t>(failure.cause))},
                          {"attempt", failure.attempt},
                          {"detail", failure.detail},
                          {"reproduce", failure.reproduce}});
    }
    programs.push_back(program_json(result, program));
  }
  json["failures"] = std::move(failures);
  json["programs"] = std::move(programs);
  return json_text(json);
}

GateResult read_gate_json(std::string_view text) {
  const nlohmann::json document = JsonPart::parse(text);
  return read_result(JsonPart(document));
}

}  // namespace hopacsota::reports

#include <fmt/core.h>

#include <cmath>

#include "reports/format/json_part.h"
#include "reports/format/settings.h"
#include "reports/study.h"

namespace hopacsota::reports {
namespace {

template <class Item>
Json array_of(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

Json origin_json(const sim::Origin& origin) {
  return {{"kind", origin.kind}, {"name", origin.name}, {"position", origin.position}};
}

Json link_json(const sim::Share& share) {
  Json json = origin_json(share.origin);
  json["bodies"] = share.bodies;
  json["cost"] = share.cost;
  return json;
}

Json inlined_json(const sim::Inlined& function) {
  return {{"name", function.name},
          {"position", function.position},
          {"steps", function.steps},
          {"own_steps", function.own_steps}};
}

Json heavy_json(const sim::Share& share) {
  Json json = link_json(share);
  json["largest"] = share.largest;
  json["inlined"] = array_of(share.origin.inlined, inlined_json);
  return json;
}

Json kind_json(const sim::Share& share) {
  return {{"kind", share.origin.kind}, {"bodies", share.bodies},         {"cost", share.cost},
          {"span", share.span},        {"references", share.references}, {"waits", share.waits}};
}

Json advice_json(const sim::Advice& advice) {
  return {{"technique", advice.id},
          {"text", advice.text},
          {"target", advice.origin == sim::Origin{} ? Json() : origin_json(advice.origin)},
          {"simulated_only", advice.is_simulated_only},
          {"spelling", advice.spelling},
          {"work", advice.work},
          {"span", advice.span},
          {"speedup", advice.speedup}};
}

Json chain_json(const sim::Chain& chain) {
  return {{"span", chain.span},
          {"bodies", chain.bodies},
          {"links", array_of(chain.links, link_json)},
          {"advice", array_of(chain.advice, advice_json)}};
}

Json schedule_json(const sim::Prediction& schedule) {
  return {{"workers", schedule.workers},
          {"makespan", schedule.makespan},
          {"speedup", schedule.speedup},
          {"lower_bound", schedule.least_speedup},
          {"upper_bound", schedule.most_speedup}};
}

Json variation_json(const sim::Variation& variation) {
  return {{"priority", spelling(variation.priority)},
          {"cutoff", variation.cutoff},
          {"schedules", array_of(variation.schedules, schedule_json)}};
}

Json stage_json(const sim::StageTotals& stage) {
  return {{"name", stage.name}, {"work", stage.work}, {"span", stage.span}};
}

Json measurement_json(const sim::Measurement& row) {
  return {{"workers", row.workers},           {"stage", row.stage.empty() ? Json() : Json(row.stage)},
          {"milliseconds", row.milliseconds}, {"predicted", row.predicted},
          {"measured", row.measured},         {"error", row.error()}};
}

Json count_json(const sim::WeighedCount& row) {
  const auto& [count, weight] = row;
  return {{"kind", count.kind},
          {"phase", weight.phase},
          {"steps", count.steps},
          {"bodies", count.bodies},
          {"references", count.references},
          {"step_weight", weight.step},
          {"body_weight", weight.body},
          {"reference_weight", weight.reference}};
}

Json whole_build_json(const sim::Study& study) {
  Json phases = Json::array();
  for (const sim::PhaseTotals& phase : study.phases) {
    const double share = static_cast<double>(phase.work) / static_cast<double>(study.work);
    phases.push_back({{"name", phase.name}, {"work", phase.work}, {"share", share}, {"span", phase.span}});
  }
  return {{"unit", study.unit},
          {"work", study.work},
          {"span", study.span},
          {"parallelism", study.parallelism()},
          {"serial_share", study.serial_share()},
          {"schedules", array_of(study.schedules, schedule_json)},
          {"phases", std::move(phases)},
          {"comparison", array_of(study.variations, variation_json)},
          {"measurements", array_of(study.measurements, measurement_json)},
          {"stages", array_of(study.stages, stage_json)},
          {"chains", array_of(study.chains, chain_json)},
          {"counts", array_of(study.counts, count_json)}};
}

Json earlier_json(const sim::Earlier& earlier) {
  return {{"whole_build", earlier.is_whole_build},
          {"work", earlier.before.work},
          {"span", earlier.before.span},
          {"parallelism", sim::speedup(earlier.before.work, earlier.before.span)},
          {"span_growth", earlier.span_growth()}};
}

/// Many writers of JSON spell a whole number `10.0`.
sim::Cost cost_in(const JsonPart& part) {
  const double cost = part.number();
  return cost >= 0 && cost < 0x1p53 && cost == std::floor(cost) ? static_cast<sim::Cost>(cost) : part.count();
}

sim::Figures figures_in(const JsonPart& study) {
  return {study.at("unit").text(), cost_in(study.at("work")), cost_in(study.at("span"))};
}

void add_earlier(const JsonPart& study, std::vector<sim::EarlierStudy>& studies) {
  if (study.at("status").text() != "ok") return;
  sim::EarlierStudy earlier{study.at("name").text(), {}, figures_in(study), {}};
  if (study.contains("settings")) {
    const JsonPart settings = study.at("settings");
    for (const std::string& name : settings.keys()) earlier.settings.emplace_back(name, settings.text_at(name));
  }
  if (study.contains("whole_build")) earlier.whole_build = figures_in(study.at("whole_build"));
  studies.push_back(std::move(earlier));
}

Json study_json(const sim::Study& study) {
  Json json = {{"name", study.name}, {"status", study.status}, {"settings", settings_json(study.settings)}};
  if (study.status != "ok") return json;
  json["breaches"] = study.breaches;
  if (study.earlier) json["baseline"] = earlier_json(*study.earlier);
  if (study.whole_build) json["whole_build"] = whole_build_json(*study.whole_build);
  json.update(Json{{"unit", study.unit},
                   {"priority", spelling(study.priority)},
                   {"fork_cost", study.fork_cost},
                   {"cutoff", study.cutoff},
                   {"bodies", study.bodies},
                   {"work", study.work},
                   {"span", study.span},
                   {"parallelism", study.parallelism()},
                   {"schedules", array_of(study.schedules, schedule_json)},
                   {"comparison", array_of(study.variations, variation_json)},
                   {"measurements", array_of(study.measurements, measurement_json)},
                   {"stages", array_of(study.stages, stage_json)},
                   {"chains", array_of(study.chains, chain_json)},
                   {"heaviest", array_of(study.heaviest, heavy_json)},
                   {"kinds", array_of(study.kinds, kind_json)},
                   {"leaves", {{"bodies", study.leaves.bodies}, {"cost", study.leaves.cost}}},
                   {"frontier", study.frontier}});
  return json;
}

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string studies_json(std::span<const sim::Study> studies, bool is_list, std::string_view commit) {
  Json json = {{"commit", commit}};
  if (is_list) {
    json["studies"] = Json::array();
    for (const sim::Study& study : studies) json["studies"].push_back(study_json(study));
  } else {
    json.update(study_json(studies.front()));
  }
  return json_text(json);
}

std::vector<sim::EarlierStudy> read_studies_json(std::string_view text) {
  const nlohmann::json json = JsonPart::parse(text);
  const JsonPart document(json);
  if (document.contains("format") || (!document.contains("studies") && !document.contains("status")))
    throw std::invalid_argument("it is not what `study --json` writes");
  std::vector<sim::EarlierStudy> studies;
  for (const JsonPart& study : document.contains("studies") ? document.at("studies").items() : std::vector{document})
    add_earlier(study, studies);
  if (studies.empty()) throw std::invalid_argument("it has no program that built");
  return studies;
}

// Written as text: there can be millions of events.
std::string study_trace(const sim::Study& study) {
  const sim::SlicedSchedule& timeline = study.timeline;
  const auto microseconds = [&](sim::Cost cost) {
    return study.unit == sim::time_unit ? fmt::format("{}.{:03}", cost / 1000, cost % 1000) : std::to_string(cost);
  };
  std::string text = fmt::format(R"({{"traceEvents":[)"
                                 "\n"
                                 R"({{"ph":"M","pid":1,"name":"process_name","args":{{"name":{}}}}})",
                                 json_string(study.name + " (simulated)"));
  std::vector<bool> is_named(timeline.workers);
  for (const auto& [slice, index, is_critical] : timeline.entries) {
    if (!is_named[slice.worker]) {
      is_named[slice.worker] = true;
      text += ",\n" + fmt::format(R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"worker {}"}}}})",
                                  slice.worker + 1, slice.worker);
    }
    const sim::Origin& origin = timeline.origins[index];
    text += ",\n" + fmt::format(R"({{"ph":"X","pid":1,"tid":{},"ts":{},"dur":{},"name":{},"cat":{},)"
                                R"("args":{{"body":{},"position":{},"critical":{}}}}})",
                                slice.worker + 1, microseconds(slice.start), microseconds(slice.end - slice.start),
                                json_string(name_of(origin)), json_string(origin.kind), slice.body,
                                json_string(origin.position), is_critical);
  }
  return text + "\n]}\n";
}

}  // namespace hopacsota::reports

// A graph is read from the parser's events: as JSON values, a million bodies would fill a gigabyte.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "sim/graph/graph_files.h"

namespace hopacsota::sim {
namespace {

using nlohmann::json;

constexpr std::string_view format_name = "hopacsota-graph";
constexpr std::uint64_t format_version = 1;

/// A place in the document. `ignored` is any place under a key that this version does not know.
enum class Slot : std::uint8_t {
  ignored,
  outside,
  document,
  format,
  version,
  unit,
  origins,
  origin,
  kind,
  name,
  position,
  stages,
  stage,
  stage_name,
  roots,
  root,
  bodies,
  body,
  body_origin,
  cost,
  references,
  reference,
  offset,
  target,
  need,
  settings,
  setting,
  setting_name,
  setting_value,
  phase,
  functions,
  function,
  function_name,
  function_position,
  function_steps,
  function_own_steps,
  units_per_step,
  counts,
  count,
  count_kind,
  count_phase,
  count_steps,
  count_bodies,
  count_references,
  step_weight,
  body_weight,
  reference_weight,
};

enum class Form : std::uint8_t { object, array, tuple, text, number, index };

struct Rule {
  Slot parent;
  /// Empty under an array. A tuple's parts stand in their order.
  std::string_view key;
  Slot slot;
  Form form;
  bool is_required = false;
};

// The commonest places stand first.
constexpr std::array rules = {
    Rule{Slot::reference, "offset", Slot::offset, Form::number, true},
    Rule{Slot::reference, "body", Slot::target, Form::index, true},
    Rule{Slot::reference, "need", Slot::need, Form::text, true},
    Rule{Slot::references, "", Slot::reference, Form::tuple},
    Rule{Slot::bodies, "", Slot::body, Form::object},
    Rule{Slot::body, "origin", Slot::body_origin, Form::index},
    Rule{Slot::body, "cost", Slot::cost, Form::number, true},
    Rule{Slot::body, "references", Slot::references, Form::array},
    Rule{Slot::roots, "", Slot::root, Form::index},
    Rule{Slot::origins, "", Slot::origin, Form::object},
    Rule{Slot::origin, "kind", Slot::kind, Form::text},
    Rule{Slot::origin, "name", Slot::name, Form::text},
    Rule{Slot::origin, "position", Slot::position, Form::text},
    Rule{Slot::origin, "phase", Slot::phase, Form::text},
    Rule{Slot::origin, "inlined", Slot::functions, Form::array},
    Rule{Slot::functions, "", Slot::function, Form::object},
    Rule{Slot::function, "name", Slot::function_name, Form::text},
    Rule{Slot::function, "position", Slot::function_position, Form::text},
    Rule{Slot::function, "steps", Slot::function_steps, Form::number},
    Rule{Slot::function, "own_steps", Slot::function_own_steps, Form::number},
    Rule{Slot::counts, "", Slot::count, Form::object},
    Rule{Slot::count, "kind", Slot::count_kind, Form::text},
    Rule{Slot::count, "phase", Slot::count_phase, Form::text},
    Rule{Slot::count, "steps", Slot::count_steps, Form::number},
    Rule{Slot::count, "bodies", Slot::count_bodies, Form::number},
    Rule{Slot::count, "references", Slot::count_references, Form::number},
    Rule{Slot::count, "step_weight", Slot::step_weight, Form::number},
    Rule{Slot::count, "body_weight", Slot::body_weight, Form::number},
    Rule{Slot::count, "reference_weight", Slot::reference_weight, Form::number},
    Rule{Slot::stages, "", Slot::stage, Form::object},
    Rule{Slot::stage, "name", Slot::stage_name, Form::text},
    Rule{Slot::stage, "roots", Slot::roots, Form::array, true},
    Rule{Slot::settings, "", Slot::setting, Form::object},
    Rule{Slot::setting, "name", Slot::setting_name, Form::text},
    Rule{Slot::setting, "value", Slot::setting_value, Form::text},
    Rule{Slot::outside, "", Slot::document, Form::object},
    Rule{Slot::document, "format", Slot::format, Form::text, true},
    Rule{Slot::document, "version", Slot::version, Form::number, true},
    Rule{Slot::document, "unit", Slot::unit, Form::text},
    Rule{Slot::document, "build_settings", Slot::settings, Form::array},
    Rule{Slot::document, "origins", Slot::origins, Form::array},
    Rule{Slot::document, "stages", Slot::stages, Form::array, true},
    Rule{Slot::document, "bodies", Slot::bodies, Form::array, true},
    Rule{Slot::document, "units_per_step", Slot::units_per_step, Form::number},
    Rule{Slot::document, "counts", Slot::counts, Form::array},
    Rule{Slot::document, "whole_build", Slot::document, Form::object},
};
constexpr Rule ignoring{Slot::ignored, "", Slot::ignored, Form::array};

constexpr std::uint64_t bit(Slot slot) { return std::uint64_t{1} << static_cast<int>(slot); }

constexpr std::array<std::string_view, 6> form_names = {"an object",
                                                        "an array",
                                                        "[offset, body, need]",
                                                        "a string",
                                                        "a whole number that is not negative",
                                                        "a position, counted from 0"};

class Reader final : public nlohmann::json_sax<json> {
 public:
  /// Of the innermost document.
  TaskGraph finish() {
    if (!has_origins_) graph_.origins.resize(graph_.shape.size());
    graph_.validate();
    return std::move(graph_);
  }

  bool null() override { return other("null"); }
  bool boolean(bool value) override { return other(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return other(std::to_string(value)); }
  bool binary(json::binary_t& /*value*/) override { return other("bytes"); }

  /// Many writers of JSON spell a whole number `10.0` or `1e6`.
  bool number_float(double value, const std::string& text) override {
    constexpr double first_inexact = 0x1p53;
    const bool is_whole = value >= 0 && value < first_inexact && value == std::floor(value);
    return is_whole ? number_unsigned(static_cast<std::uint64_t>(value)) : other(text);
  }

  bool number_unsigned(std::uint64_t value) override {
    const Rule& rule = next();
    if (rule.form != Form::number && (rule.form != Form::index || value >= UINT32_MAX)) {
      return mismatch(rule, std::to_string(value));
    }
    switch (rule.slot) {
      case Slot::offset: references_.back().offset = value; break;
      case Slot::target: references_.back().target = value; break;
      case Slot::body_origin:
        origin_ = value;
        has_origins_ = true;
        break;
      case Slot::cost: cost_ = value; break;
      case Slot::root: graph_.shape.stages.back().roots.push_back(value); break;
      case Slot::function_steps: graph_.origins.back().inlined.back().steps = value; break;
      case Slot::function_own_steps: graph_.origins.back().inlined.back().own_steps = value; break;
      case Slot::units_per_step: graph_.units_per_step = value; break;
      case Slot::count_steps: graph_.counts.back().count.steps = value; break;
      case Slot::count_bodies: graph_.counts.back().count.bodies = value; break;
      case Slot::count_references: graph_.counts.back().count.references = value; break;
      case Slot::step_weight: graph_.counts.back().weight.step = value; break;
      case Slot::body_weight: graph_.counts.back().weight.body = value; break;
      case Slot::reference_weight: graph_.counts.back().weight.reference = value; break;
      default:
        if (value != format_version) fail(fmt::format("this program reads version {}, not {}", format_version, value));
    }
    return true;
  }

  bool string(std::string& value) override {
    const Rule& rule = next();
    if (rule.form != Form::text) return mismatch(rule, "a string");
    switch (rule.slot) {
      case Slot::need: references_.back().need = need_spelled(value); break;
      case Slot::kind: graph_.origins.back().kind = value; break;
      case Slot::name: graph_.origins.back().name = value; break;
      case Slot::position: graph_.origins.back().position = value; break;
      case Slot::phase: graph_.origins.back().phase = value; break;
      case Slot::function_name: graph_.origins.back().inlined.back().name = value; break;
      case Slot::function_position: graph_.origins.back().inlined.back().position = value; break;
      case Slot::count_kind: graph_.counts.back().count.kind = graph_.counts.back().weight.kind = value; break;
      case Slot::count_phase: graph_.counts.back().weight.phase = value; break;
      case Slot::stage_name: graph_.shape.stages.back().name = value; break;
      case Slot::setting_name: graph_.settings.back().first = value; break;
      case Slot::setting_value: graph_.settings.back().second = value; break;
      case Slot::unit: graph_.unit = value; break;
      default:
        if (value != format_name) fail(fmt::format("expected \"{}\"", format_name));
    }
    return true;
  }

  bool key(std::string& key) override {
    Open& open = open_.back();
    const auto* found = std::ranges::find_if(
        rules, [&](const Rule& rule) { return rule.parent == open.rule->slot && rule.key == key; });
    open.child = found == rules.end() ? &ignoring : found;
    if (found != rules.end() && (open.seen & bit(found->slot)) != 0) fail("this key stands twice");
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    const Rule& rule = next();
    if (rule.form != Form::object) mismatch(rule, "an object");
    if (rule.slot == Slot::origin) {
      graph_.origins.emplace_back();
      has_origins_ = true;
    }
    if (rule.slot == Slot::document && !open_.empty()) open_whole_build();
    if (rule.slot == Slot::function) graph_.origins.back().inlined.emplace_back();
    if (rule.slot == Slot::count) graph_.counts.emplace_back();
    if (rule.slot == Slot::setting) graph_.settings.emplace_back();
    if (rule.slot == Slot::stage) graph_.shape.stages.emplace_back();
    if (rule.slot == Slot::body) origin_ = graph_.shape.size();
    open_.push_back({&rule});
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    const Rule& rule = next();
    if (rule.form != Form::array && rule.form != Form::tuple) mismatch(rule, "an array");
    if (rule.slot == Slot::reference) references_.emplace_back();
    const auto* element = std::ranges::find(rules, rule.slot, &Rule::parent);
    open_.push_back({&rule, element == rules.end() ? &ignoring : element});
    return true;
  }

  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/, const json::exception& error) override {
    const std::string_view message = error.what();
    fail(message.substr(message.find("] ") + 2));
  }

 private:
  /// An object or an array that has not ended.
  struct Open {
    const Rule* rule;
    const Rule* child = &ignoring;
    std::size_t count = 0;
    std::uint64_t seen = 0;
  };

  /// The document that holds the whole build which is being read.
  struct Outer {
    TaskGraph graph;
    bool has_origins;
  };

  static TaskGraph empty_graph() { return {.shape = {}, .origins = {}, .unit = "units"}; }

  /// The rule of the value that starts now.
  const Rule& next() {
    if (open_.empty()) return *std::ranges::find(rules, Slot::document, &Rule::slot);
    Open& open = open_.back();
    if (open.rule->form == Form::tuple && open.count > 0 && (++open.child)->parent != open.rule->slot) {
      open_.pop_back();
      fail("expected [offset, body, need], found more");
    }
    ++open.count;
    open.seen |= bit(open.child->slot);
    return *open.child;
  }

  bool close() {
    const Open open = open_.back();
    open_.pop_back();
    for (const Rule& rule : rules) {
      if (rule.is_required && rule.parent == open.rule->slot && (open.seen & bit(rule.slot)) == 0) {
        fail(fmt::format("`{}` is missing", rule.key));
      }
    }
    if (open.rule->slot == Slot::body) {
      graph_.shape.add_body(origin_, cost_);
      for (const Reference& reference : references_) graph_.shape.add_reference(reference);
      references_.clear();
    }
    if (open.rule->slot == Slot::document && outer_) close_whole_build(*outer_);
    return true;
  }

  void open_whole_build() {
    if (outer_) fail("a whole build has none of its own");
    outer_ = Outer{std::exchange(graph_, empty_graph()), std::exchange(has_origins_, false)};
  }

  void close_whole_build(Outer& outer) {
    try {
      outer.graph.whole_build = std::make_shared<const TaskGraph>(finish());
    } catch (const BadGraph& error) {
      fail(error.what());
    }
    graph_ = std::move(outer.graph);
    has_origins_ = outer.has_origins;
    outer_.reset();
  }

  Need need_spelled(std::string_view text) const {
    for (const Need need : {Need::fork, Need::await, Need::expect, Need::announce, Need::trail}) {
      if (text == spelling(need)) return need;
    }
    fail(R"(expected "fork", "await", "expect", "announce" or "trail")");
  }

  bool other(std::string_view found) { return mismatch(next(), found); }

  bool mismatch(const Rule& rule, std::string_view found) const {
    if (&rule != &ignoring) fail(fmt::format("expected {}, found {}", form_names[static_cast<int>(rule.form)], found));
    return true;
  }

  [[noreturn]] void fail(std::string_view message) const {
    std::string place;
    for (const Open& open : open_) {
      if (open.child == &ignoring || (open.count == 0 && open.rule->form != Form::object)) break;
      place +=
          open.rule->form == Form::object ? fmt::format(".{}", open.child->key) : fmt::format("[{}]", open.count - 1);
    }
    throw BadGraph(place.empty() ? std::string(message) : fmt::format("{}: {}", place.substr(1), message));
  }

  TaskGraph graph_ = empty_graph();
  std::optional<Outer> outer_;
  bool has_origins_ = false;
  std::vector<Open> open_;
  // The body being read.
  OriginIndex origin_ = 0;
  Cost cost_ = 0;
  std::vector<Reference> references_;
};

std::string json_string(const std::string& text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

TaskGraph read_json_graph(std::string_view text) {
  Reader reader;
  json::sax_parse(text, &reader);
  return reader.finish();
}

std::string json_text(const TaskGraph& graph) {
  std::string text;
  const auto comma = [&] { return text.back() == '[' ? "" : ","; };
  text +=
      fmt::format(R"({{"format":"{}","version":{},"unit":{},)", format_name, format_version, json_string(graph.unit));
  text += "\n\"build_settings\":[";
  for (const auto& [name, value] : graph.settings)
    text += fmt::format(R"({}{{"name":{},"value":{}}})", comma(), json_string(name), json_string(value));
  text += "],\n\"origins\":[";
  for (const Origin& origin : graph.origins) {
    text += fmt::format("{}\n{{\"kind\":{},\"name\":{},\"position\":{}", comma(), json_string(origin.kind),
                        json_string(origin.name), json_string(origin.position));
    if (!origin.phase.empty()) text += fmt::format(R"(,"phase":{})", json_string(origin.phase));
    for (const Inlined& function : origin.inlined) {
      text += fmt::format(R"(,{}{{"name":{},"position":{},"steps":{},"own_steps":{}}})",
                          &function == origin.inlined.data() ? R"("inlined":[)" : "", json_string(function.name),
                          json_string(function.position), function.steps, function.own_steps);
    }
    text += fmt::format("{}}}", origin.inlined.empty() ? "" : "]");
  }
  text += "],\n\"stages\":[";
  for (const Stage& stage : graph.shape.stages) {
    text += fmt::format("{}\n{{\"name\":{},\"roots\":[{}]}}", comma(), json_string(stage.name),
                        fmt::join(stage.roots, ","));
  }
  text += "],\n\"bodies\":[";
  for (BodyIndex body = 0; body < graph.shape.size(); ++body) {
    text += fmt::format("{}\n{{\"origin\":{},\"cost\":{},\"references\":[", comma(), graph.shape.origin(body),
                        graph.shape.cost(body));
    for (const Reference& reference : graph.shape.references(body)) {
      text += fmt::format("{}[{},{},\"{}\"]", comma(), reference.offset, reference.target, spelling(reference.need));
    }
    text += "]}";
  }
  if (!graph.counts.empty()) text += fmt::format("],\n\"units_per_step\":{},\"counts\":[", graph.units_per_step);
  for (const auto& [count, weight] : graph.counts) {
    text += fmt::format("{}\n{{\"kind\":{},\"phase\":{},", comma(), json_string(count.kind), json_string(weight.phase));
    text += fmt::format(R"("steps":{},"bodies":{},"references":{},)", count.steps, count.bodies, count.references);
    text += fmt::format(R"("step_weight":{},"body_weight":{},"reference_weight":{}}})", weight.step, weight.body,
                        weight.reference);
  }
  text += fmt::format("]{}}}\n", graph.whole_build ? ",\n\"whole_build\":" + json_text(*graph.whole_build) : "");
  return text;
}

}  // namespace hopacsota::sim

#include "driver/study/inlined.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/base/probe.h"
#include "core/diagnostics/sources.h"
#include "driver/workloads.h"
#include "sched/events.h"
#include "sched/execute.h"

namespace hopacsota::driver {
namespace {

constexpr std::uint64_t wanted_samples = 50'000;
/// A function is named if it has one part in this many of its body's steps.
constexpr std::uint64_t least_part = 50;

std::string identity_of(std::string_view kind, const std::string& name, const std::string& position) {
  return std::string(kind) + '\n' + name + '\n' + position;
}

/// The samples of the bodies of one origin.
class Profile {
 public:
  void add(const core::Sources& sources, std::span<const core::Probe::Function> calls, std::uint64_t steps) {
    steps_ += steps;
    for (const core::Probe::Function& call : calls) {
      Entry& entry = entries_[static_cast<std::uint64_t>(call.at.file) << 32 | call.at.begin];
      if (entry.counted_at == 0)
        entry.function = {std::string(call.name ? call.name.text() : "(unnamed)"), sources.position(call.at)};
      // A recursive function counts once.
      if (std::exchange(entry.counted_at, steps_) != steps_) entry.function.steps += steps;
      if (&call == &calls.back()) entry.function.own_steps += steps;
    }
  }

  std::vector<sim::Inlined> heaviest(const sim::Origin& body) const {
    std::vector<sim::Inlined> functions;
    for (const auto& [place, entry] : entries_) {
      const sim::Inlined& function = entry.function;
      if (function.steps * least_part >= steps_ && function.position != body.position) functions.push_back(function);
    }
    std::ranges::sort(functions, [](const sim::Inlined& one, const sim::Inlined& other) {
      return one.steps != other.steps ? one.steps > other.steps : one.position < other.position;
    });
    return functions;
  }

 private:
  struct Entry {
    sim::Inlined function;
    std::uint64_t counted_at = 0;
  };

  std::unordered_map<std::uint64_t, Entry> entries_;
  std::uint64_t steps_ = 0;
};

/// Under `inline`, the body that runs is the innermost that is open.
class Profiles final : public sched::EventConsumer {
 public:
  void consume(const sched::Event& event) override {
    if (event.type == sched::Event::Type::closed) open.pop_back();
    if (event.type != sched::Event::Type::expanded) return;
    const sched::Description description = event.kind->describe(event.key);
    open.push_back(&by_origin[identity_of(event.kind->name(), description.name, description.position)]);
  }

  std::map<std::string, Profile> by_origin;
  std::vector<Profile*> open;
};

}  // namespace

void name_inlined_functions(core::BuildOptions options, std::uint64_t steps, sim::TaskGraph& graph) {
  Profiles profiles;
  core::Probe probe;
  probe.period = steps / wanted_samples;
  probe.sample = [&](const core::Sources& sources, std::span<const core::Probe::Function> calls, std::uint64_t taken) {
    profiles.open.back()->add(sources, calls, taken);
  };
  options.probe = &probe;
  // The program has built, and more looks at its memory must not stop it now.
  options.limits.body_mebibytes = UINT64_MAX;
  sched::execute(workload_for(std::move(options)), {}, &profiles);
  for (sim::Origin& origin : graph.origins)
    origin.inlined = profiles.by_origin[identity_of(origin.kind, origin.name, origin.position)].heaviest(origin);
}

}  // namespace hopacsota::driver

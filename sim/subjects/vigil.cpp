#include "sim/subjects/vigil.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "os/last_words.h"
#include "os/stopwatch.h"
#include "sched/events.h"
#include "sched/queries/context.h"

namespace hopacsota::sim {
namespace {

/// A command that repeats any policy of one sort, once that is put in the place of the stand-in.
struct Repeater {
  Repeater(const Vigil& vigil, std::string spelling)
      : stand_in(std::move(spelling)), command(vigil.reproduce ? vigil.reproduce(stand_in) : "") {}

  std::string stand_in;
  std::string command;
};

/// What all builds of one subject share.
struct Watch {
  explicit Watch(Vigil given) : vigil(std::move(given)) {
    if (!(vigil.timeout.value_or(1) > 0))
      throw std::invalid_argument(fmt::format("`timeout` is {}, and must be above 0", vigil.timeout.value()));
  }

  const Repeater& repeater_for(const sched::Policy& policy) const {
    return policy.mode == sched::Policy::Mode::recursion ? canonical : policy.is_repeatable() ? seeded : seedless;
  }

  Vigil vigil;
  Repeater canonical{vigil, "inline"};
  Repeater seeded{vigil, "depart:18446744073709551615"};
  Repeater seedless{vigil, "tbb:1021"};
  std::atomic<double> oracle_seconds = 0;

  double seconds_for(const sched::Policy& policy) const {
    const double least = policy.mode == sched::Policy::Mode::recursion ? 600 : 60;
    return vigil.timeout.value_or(std::max(least, 100 * oracle_seconds));
  }
};

class WatchedBuild final : public sched::EventConsumer {
 public:
  WatchedBuild(const Watch& watch, const sched::Policy& policy, sched::EventConsumer* events = nullptr)
      : watch_(watch),
        repeater_(watch.repeater_for(policy)),
        spelling_(policy.spelling),
        has_seed_(policy.is_repeatable()),
        seconds_(fmt::format("{:g}", watch.seconds_for(policy))),
        events_(events),
        outer_(std::exchange(on_this_thread, this)),
        words_([this](std::string_view ending) { speak(ending); }, watch.seconds_for(policy), !has_seed_) {}
  ~WatchedBuild() override { on_this_thread = outer_; }

  sched::EventConsumer* events() { return watch_.vigil.names_bodies && has_seed_ ? this : events_; }

  void depart(const policies::Decision& decision, std::size_t choice) {
    os::LastWords::change([&] {
      if (phase_ != decision.phase) spelling_ += ':' + (phase_ = decision.phase);
      spelling_ += fmt::format(":{}-{}", decision.number, choice);
    });
  }

  /// A simulation stays on the thread that began it.
  static inline thread_local WatchedBuild* on_this_thread = nullptr;

 private:
  void consume(const sched::Event& event) override {
    using Type = sched::Event::Type;
    if (events_ != nullptr) events_->consume(event);
    const bool runs = event.type == Type::entered || event.type == Type::stepped;
    if (runs ? event.body == running_ : event.type != Type::left) return;
    running_ = runs ? event.body : sched::BodyId::none;
    std::string body;
    if (runs) {
      const auto [name, position] = event.kind->describe(event.key);
      body = fmt::format("  in {}{}{}\n", sched::with_kind(event.kind->name(), name), position.empty() ? "" : " at ",
                         position);
    }
    os::LastWords::change([&] { body_.swap(body); });
  }

  void speak(std::string_view ending) const {
    const auto say = [](auto... parts) { (os::LastWords::say(parts), ...); };
    say("FAIL ", std::string_view(watch_.vigil.name), ": the build under ", std::string_view(spelling_), " ", ending,
        "\n", std::string_view(body_));
    if (ending == "hung") {
      say("  it did not end in ", std::string_view(seconds_),
          " s; look for a loop that never ends or never polls, or a lock held across a call of the engine\n");
    }
    if (!has_seed_) say("  real threads have no seed, and any other build on them may be the one to blame\n");
    const std::string_view command = repeater_.command;
    const std::size_t at = command.find(repeater_.stand_in);
    if (at == std::string_view::npos) return;
    const std::string_view quote = spelling_.find(' ') == std::string::npos ? "" : "'";
    say("  to repeat it:\n    ", command.substr(0, at), quote, std::string_view(spelling_), quote,
        command.substr(at + repeater_.stand_in.size()), "\n");
  }

  const Watch& watch_;
  const Repeater& repeater_;
  std::string spelling_;
  std::string phase_;
  bool has_seed_;
  std::string seconds_;
  sched::EventConsumer* events_;
  sched::BodyId running_ = sched::BodyId::none;
  std::string body_;
  WatchedBuild* outer_;
  os::LastWords words_;
};

}  // namespace

Subject with_vigil(Subject subject, const Vigil& vigil) {
  const auto watch = std::make_shared<Watch>(vigil);
  subject.oracle = [watch, oracle = std::move(subject.oracle)] {
    const WatchedBuild watched(*watch, {});
    const os::Stopwatch stopwatch;
    sched::Execution execution = oracle();
    watch->oracle_seconds = stopwatch.seconds();
    return execution;
  };
  subject.begin_trial = [watch, begin = std::move(subject.begin_trial)]() -> Trial {
    return [watch, trial = begin()](const sched::Policy& policy, sched::EventConsumer* events) {
      WatchedBuild watched(*watch, policy, events);
      return trial(policy, watched.events());
    };
  };
  return subject;
}

sched::Workload with_vigil(sched::Workload workload, const Vigil& vigil, const sched::Policy& policy) {
  return [watch = std::make_shared<const Watch>(vigil), workload = std::move(workload), policy](sched::Engine& engine) {
    const WatchedBuild watched(*watch, policy);
    return workload(engine);
  };
}

sched::Policy steer(std::uint64_t seed, std::function<std::size_t(const policies::Decision&)> decide) {
  return policies::steer(seed, [decide = std::move(decide)](const policies::Decision& decision) {
    const std::size_t choice = decide(decision);
    if (choice != decision.usual && WatchedBuild::on_this_thread != nullptr)
      WatchedBuild::on_this_thread->depart(decision, choice);
    return choice;
  });
}

}  // namespace hopacsota::sim

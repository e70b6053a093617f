#pragma once

#include <concepts>
#include <functional>
#include <string_view>
#include <utility>

#include "sched/execute.h"

namespace hopacsota::sim {

/// The status of a run that met a defect. Its diagnostics hold the message, which for a stall is the wait-for graph.
inline constexpr std::string_view internal_error = "internal-error";
/// The status of a run whose workload threw. Its diagnostics hold the exception's type and message.
inline constexpr std::string_view uncaught_exception = "uncaught-exception";

/// The same workload, but what it throws is its outcome: an `internal_error` for a `sched::InternalError`, and
/// otherwise an `uncaught_exception`. An interruption, `sched::NoSuchSchedule` and a lack of memory pass through.
sched::Workload catching(sched::Workload workload);

/// Runs that follow each other as they would in a process of their own. Each takes a schedule, known by its spelling,
/// and gives an outcome. Events may be null. Throws `sched::NoSuchSchedule`.
using Trial = std::function<sched::Execution(const sched::Policy& schedule, sched::EventConsumer* events)>;

/// What a build gives, or an `internal_error` if it throws. A `std::runtime_error` and a lack of memory pass through.
sched::Execution as_oracle(const std::function<sched::Execution()>& build);

/// What the gate and `explain` run. Its functions are called from any thread.
struct Subject {
  Subject() = default;
  /// A workload is a subject, on the engine as it is, and `catching`.
  template <std::convertible_to<sched::Workload> Workload>
  Subject(Workload&& workload)
      : Subject(of(std::forward<Workload>(workload))) {}  // NOLINT(*-explicit-*,*-forwarding-reference-overload)

  /// The canonical run, with which all others are compared. A `std::runtime_error` is taken for the caller's own
  /// mistake, such as an unreadable input, and passes through.
  std::function<sched::Execution()> oracle;
  std::function<Trial()> begin_trial;

 private:
  static Subject of(const sched::Workload& workload);
};

}  // namespace hopacsota::sim

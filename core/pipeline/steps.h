#pragma once

// What the front end's bodies spend. Each kind of work has a weight in instructions, fitted to callgrind, and a body
// takes one step for every `instructions_per_step` of them. `scripts/fit-weights` checks the result.

#include <cstddef>

#include "core/infer/check.h"
#include "sched/body.h"

namespace hopacsota::core::front {

inline constexpr std::size_t instructions_per_step = 100;

namespace weight {

inline constexpr std::size_t package_file = 75'000;
inline constexpr std::size_t listed_file = 1300;

inline constexpr std::size_t read_file = 2500;
inline constexpr std::size_t read_byte = 1;
inline constexpr std::size_t read_line = 70;
inline constexpr std::size_t cut_byte = 2;
inline constexpr std::size_t parsed_part = 6600;
inline constexpr std::size_t parsed_byte = 25;
inline constexpr std::size_t token = 360;

inline constexpr std::size_t declared_package = 50'000;
inline constexpr std::size_t declared_file = 750;
inline constexpr std::size_t declared_name = 145;
inline constexpr std::size_t type_definition = 1500;
inline constexpr std::size_t scanned_term = 30;
inline constexpr std::size_t batch = 1100;
inline constexpr std::size_t inferred_term = 370;
inline constexpr std::size_t resolved_term = 90;
inline constexpr std::size_t type_visit = 310;

inline constexpr std::size_t piece = 3600;
inline constexpr std::size_t lowered_job = 2400;
inline constexpr std::size_t lowered_byte = 12;
inline constexpr std::size_t linked_job = 250;
inline constexpr std::size_t linked_mention = 20;
inline constexpr std::size_t linked_kibibyte = 250;

/// What a body does with each result that it gathers.
inline constexpr std::size_t gathered_result = 50;

}  // namespace weight

/// Turns one body's work into steps, and polls every few thousand of them.
class Tally {
 public:
  explicit Tally(sched::Body& body) : body_(body) {}

  void add(std::size_t instructions) {
    constexpr std::uint64_t steps_between_polls = 4096;
    unspent_ += instructions;
    body_.spend(unspent_ / instructions_per_step);
    unspent_ %= instructions_per_step;
    if (body_.steps() - polled_at_ < steps_between_polls) return;
    polled_at_ = body_.steps();
    body_.poll();
  }

  void add(const infer::Work& work) {
    add(work.type_definitions * weight::type_definition + work.inferred_terms * weight::inferred_term +
        work.resolved_terms * weight::resolved_term + work.type_visits * weight::type_visit +
        work.names * weight::declared_name + work.scanned_terms * weight::scanned_term);
  }

 private:
  sched::Body& body_;
  std::size_t unspent_ = 0;
  std::uint64_t polled_at_ = 0;
};

}  // namespace hopacsota::core::front

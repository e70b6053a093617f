#pragma once

// What the front end's bodies spend. Each kind of work has a weight in instructions, fitted to callgrind, and a body
// takes one step for every `instructions_per_step` of them. `scripts/fit-weights` checks the result.

#include <cstddef>

#include "core/infer/check.h"
#include "sched/body.h"

namespace hopacsota::core::front {

inline constexpr std::size_t instructions_per_step = 100;

namespace weight {

inline constexpr std::size_t package_file = 30'000;
inline constexpr std::size_t listed_file = 1000;

inline constexpr std::size_t read_file = 3000;
inline constexpr std::size_t read_byte = 1;
inline constexpr std::size_t read_line = 40;
inline constexpr std::size_t cut_byte = 1;
inline constexpr std::size_t parsed_part = 8000;
inline constexpr std::size_t parsed_byte = 10;
inline constexpr std::size_t token = 250;

inline constexpr std::size_t batch = 3000;
inline constexpr std::size_t definition = 1000;
inline constexpr std::size_t inferred_term = 400;
inline constexpr std::size_t resolved_term = 100;
inline constexpr std::size_t type_visit = 100;
inline constexpr std::size_t declared_name = 100;
inline constexpr std::size_t scanned_term = 15;

inline constexpr std::size_t piece = 3000;
inline constexpr std::size_t lowered_job = 1000;
inline constexpr std::size_t lowered_byte = 10;
inline constexpr std::size_t linked_job = 150;
inline constexpr std::size_t linked_mention = 20;
inline constexpr std::size_t linked_kibibyte = 200;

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
    add(work.definitions * weight::definition + work.inferred_terms * weight::inferred_term +
        work.resolved_terms * weight::resolved_term + work.type_visits * weight::type_visit +
        work.names * weight::declared_name + work.scanned_terms * weight::scanned_term);
  }

 private:
  sched::Body& body_;
  std::size_t unspent_ = 0;
  std::uint64_t polled_at_ = 0;
};

}  // namespace hopacsota::core::front

#include "core/eval/evaluator.h"

#include "core/residual/globals.h"

#include <fmt/core.h>

namespace hopacsota::core::eval {
namespace {

/// Estimates, since a limit must be met at the same place with any compiler and under any policy.
constexpr std::size_t bytes_of_a_reference = 128;
constexpr std::size_t stack_bytes_of_a_level = 512;

std::int64_t fuel_until_poll(const Program& program, std::uint64_t steps) {
  const Limits& limits = program.limits;
  return static_cast<std::int64_t>(std::min(program.steps_between_polls, limits.steps - std::min(steps, limits.steps)));
}

}  // namespace

Evaluator::Evaluator(const Program& program, sched::Body& body, Name backend, lowered::SpanId at)
    : program_(program),
      code_(program.code),
      body_(body),
      stack_(body.stack()),
      cursor_{.at = at, .enclosing = at},
      fuel_(fuel_until_poll(program, body.steps())),
      reported_fuel_(fuel_),
      backend_(backend) {}

Evaluator::~Evaluator() {
  report_steps();
  body_.weigh(kept_bytes());
}

void Evaluator::print(std::string text) {
  text.push_back('\n');
  lasting_bytes_ += text.size();
  body_.emit(static_cast<std::uint32_t>(Channel::print), body_.lasting().copy_text(text));
}

void Evaluator::add_global(Name text) {
  const bool may_repeat = program_.dialect.repeats_global_fragments && is_fragment(text.text());
  if (may_repeat || globals_.insert(text).second) body_.emit(static_cast<std::uint32_t>(Channel::global), text.text());
}

Name Evaluator::intern(std::string_view text) {
  lasting_bytes_ += text.size();
  charge(text.size() / 16);
  return program_.name(text);
}

Place Evaluator::place() {
  std::size_t ready = cursor_.calls;
  while (ready > 0 && calls_[ready - 1].chain == nullptr) --ready;
  const CallChain* chain = ready == 0 ? nullptr : calls_[ready - 1].chain;
  if (ready < cursor_.calls) {
    lasting_bytes_ += (cursor_.calls - ready) * sizeof(CallChain);
    for (CallChain& link : body_.lasting().array<CallChain>(cursor_.calls - ready)) {
      link = {chain, calls_[ready].at};
      chain = calls_[ready++].chain = &link;
    }
  }
  return {chain, cursor_.at, cursor_.enclosing};
}

sched::Site Evaluator::site() {
  report_steps();
  const Place here = place();
  lasting_bytes_ += sizeof(Place) + bytes_of_a_reference;
  body_.weigh(held_bytes() + cursor_.depth * stack_bytes_of_a_level);
  return body_.lasting().make<Place>(here);
}

void Evaluator::report_steps() { body_.spend(std::exchange(reported_fuel_, fuel_) - fuel_); }

[[gnu::cold]] void Evaluator::sample_calls() const {
  std::vector<Probe::Function> functions;
  functions.reserve(cursor_.calls);
  for (const Call& call : std::span(calls_).first(cursor_.calls))
    functions.push_back({call.callee->name, code_[call.callee->at]});
  program_.sampler->sample(program_.sources, functions, program_.steps_between_polls - fuel_);
}

void Evaluator::refuel() {
  if (program_.sampler != nullptr) sample_calls();
  report_steps();
  const Limits& limits = program_.limits;
  if (body_.steps() > limits.steps) {
    fail_runaway(ErrorCode::step_limit, fmt::format("this body takes more than {} steps", limits.steps),
                 "if the loop is meant to run at run time, put it behind a join point and `dyn` its counter; if it "
                 "does end, raise --max-steps");
  }
  const std::size_t bytes = held_bytes();
  if (bytes >> 20 >= limits.body_mebibytes) {
    fail_runaway(ErrorCode::memory_limit, fmt::format("this body takes more than {} MiB", limits.body_mebibytes),
                 "split it with join points; if it does end, raise --max-body-memory");
  }
  fuel_ = reported_fuel_ = fuel_until_poll(program_, body_.steps());
  body_.poll(bytes);
}

}  // namespace hopacsota::core::eval

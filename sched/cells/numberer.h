#pragma once

#include "sched/body.h"

namespace hopacsota::sched {

/// A body with an injected fault may be one of these, and number other bodies wrongly.
class Numberer {
 public:
  virtual std::size_t number(const Binding& label, std::size_t met) = 0;

 protected:
  ~Numberer() = default;
};

/// The number that names a body in the output: `met`, the count of those that the caller's own traversal met before.
template <class Result>
std::size_t output_number(Body& body, Label<Result> label, std::size_t met) {
  auto* numberer = dynamic_cast<Numberer*>(&body);
  return numberer != nullptr ? numberer->number(*label.binding, met) : met;
}

}  // namespace hopacsota::sched

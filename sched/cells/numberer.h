#pragma once

#include "sched/kind.h"

namespace hopacsota::sched {

/// A body with an injected fault may be one of these, and number other bodies wrongly.
class Numberer {
 public:
  /// What names a body in the output. The right one is `met`, the count of those that the caller met before.
  virtual std::size_t number(const Binding& label, std::size_t met) = 0;

 protected:
  ~Numberer() = default;
};

}  // namespace hopacsota::sched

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

/// Null unless a fault is injected. `met` is the count of the bodies that the caller's own traversal met before.
inline Numberer* numberer_of(Body& body) { return dynamic_cast<Numberer*>(&body); }

}  // namespace hopacsota::sched

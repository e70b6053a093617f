#pragma once

#include <rapidcheck/Random.h>

#include "proptests/values/term.h"

namespace hopacsota::proptests::values {

template <class Range>
const auto& pick(rc::Random& random, const Range& range) {
  return std::data(range)[random.next() % std::size(range)];
}

/// In bits.
int width_of(const Type& number);
/// A constant of a primitive type, which is more often than not at an edge.
std::string literal_of(const Type& type, rc::Random& random);
/// Two constants of the type `from`. What lies between them fits in the type `to`.
std::string shared_range(const Type& from, const Type& to);

}  // namespace hopacsota::proptests::values

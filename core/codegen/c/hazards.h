#pragma once

// Some of the references' C is right in most programs and wrong in a few. It is kept where it is right, and which case
// holds is a fact of the whole program. So a first walk fills the drafts with the plain text and notes what it meets,
// and in the few programs with a hazard a second fills them with the careful text.

#include <tsl/robin_set.h>

#include <algorithm>

#include "core/residual/type.h"

namespace hopacsota::core::codegen {

struct CHazards {
  /// A call may hold the last reference to a closure, which releases itself before its body reads what it captured.
  bool captures_freed = false;
  /// An array starts with null closures, and releasing a closure reads it.
  bool null_closures = false;
  /// `ArrayLit` takes a reference to each element, though its caller hands one over.
  bool elements_taken_twice = false;
  /// Characters are ordered and may be above 127, where the sign of `char` depends on the processor.
  bool signed_order = false;
  /// A signed number that is shifted left may be negative.
  bool negative_shifts = false;
  /// An array's size may not fit the 32 bits that the references compute it in.
  bool large_arrays = false;
  /// A macro names a type whose own text has a `\v` or starts with a sign. That ends the first walk at once.
  bool odd_type_names = false;

  bool operator==(const CHazards&) const = default;
};

/// What one pass has met.
struct CSightings {
  /// But for shifts and computed lengths, which take walks of their own.
  CHazards hazards() const {
    return {.captures_freed = std::ranges::any_of(
                capturing_closures, [&](residual::Type type) { return surrendered_closures.contains(type); }),
            .null_closures = has_null_closures,
            .elements_taken_twice = has_counted_array_literal,
            .signed_order = orders_characters && has_high_bytes,
            .large_arrays = has_large_array};
  }

  /// The types of closures whose bodies use counted captures, and of those that a call takes from their owner.
  tsl::robin_set<residual::Type> capturing_closures, surrendered_closures;
  bool has_signed_shift = false;
  bool has_large_array = false;
  bool has_computed_length = false;
  bool has_null_closures = false;
  bool has_counted_array_literal = false;
  bool orders_characters = false;
  bool has_high_bytes = false;
  bool needs_math = false;
};

}  // namespace hopacsota::core::codegen

#pragma once

#include <rapidcheck/Gen.h>

#include "proptests/values/term.h"

namespace hopacsota::proptests::values {

/// A batch has two terms, or about as many as RapidCheck's size. It shrinks to fewer terms, and then to smaller ones.
rc::Gen<Batch> any_batch();

/// The smallest sort of term that a type has.
Term plain_term(const Type& type);

void showValue(const Batch& batch, std::ostream& stream);

}  // namespace hopacsota::proptests::values

#pragma once

#include <rapidcheck/Seq.h>

#include "proptests/values/term.h"

namespace hopacsota::proptests::values {

std::size_t size_of(const Term& term);

/// Batches that are well typed and closed too, the boldest cuts first.
rc::Seq<Batch> smaller_batches(const Batch& batch);

}  // namespace hopacsota::proptests::values

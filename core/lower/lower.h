#pragma once

#include "core/base/dialect.h"
#include "core/code/code.h"
#include "core/infer/checked.h"
#include "sched/support/stack.h"

namespace hopacsota::core::lowered {

/// Lowers `main` and all that it can reach, with the instances in force in its package. `Code::main` is whatever node
/// the definition becomes. Neither the package nor a dependency may have errors.
Code lower(const infer::Global& main, const infer::CheckedPackage& package, const Dialect& dialect,
           sched::Interner& names, sched::Stack& stack, std::span<const infer::Global* const> other_mains = {});

}  // namespace hopacsota::core::lowered

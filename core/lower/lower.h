#pragma once

#include <string>

#include "core/base/dialect.h"
#include "core/infer/checked.h"
#include "core/lower/code.h"
#include "sched/stack.h"

namespace hopacsota::core::lowered {

/// Lowers `main` and all that it can reach, with the instances in force in its package. `Code::main` is whatever node
/// the definition becomes. Neither the package nor a dependency may have errors.
Code lower(const infer::Global& main, const infer::CheckedPackage& package, const Dialect& dialect,
           sched::Interner& names, sched::Stack& stack);

/// For `--emit lowered`.
std::string print(const Code& code, sched::Stack& stack);

}  // namespace hopacsota::core::lowered

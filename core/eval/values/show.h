#pragma once

#include <string>

#include "core/code/code.h"
#include "core/eval/values/value.h"
#include "sched/support/stack.h"

namespace hopacsota::core::eval {

/// As `print_static` shows them, but cut off with "..." once the text is `longest` bytes long.
std::string show(const lowered::Code& code, Value* value, std::size_t longest, sched::Stack& stack);
std::string show(const lowered::Code& code, Type type, std::size_t longest, sched::Stack& stack);

/// The same, short enough for a diagnostic.
std::string show_briefly(const lowered::Code& code, Value* value);
std::string show_briefly(const lowered::Code& code, Type type);

}  // namespace hopacsota::core::eval

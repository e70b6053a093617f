#pragma once

#include <memory>

#include "tool/command.h"
#include "tool/shared_flags.h"
#include "tool/terminal.h"
#include "tool/version.h"

namespace hopacsota::cli {

using tool::Command, tool::commit, tool::ExitCode, tool::Flags, tool::policy_help, tool::UsageError, tool::version_line;
using tool::parse_choice, tool::parse_count, tool::parse_list, tool::parse_real, tool::parse_seconds;

// To add a subcommand, declare its factory here and list it in `main.cpp`.
std::unique_ptr<Command> make_build_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_threads_command();
std::unique_ptr<Command> make_study_command();
std::unique_ptr<Command> make_generate_command();
std::unique_ptr<Command> make_bench_command();

}  // namespace hopacsota::cli

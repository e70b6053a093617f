#pragma once

#include <string>
#include "cli/commands.h"
#include "driver/programs.h"
#include "driver/study/generate.h"
#include "driver/workloads.h"

namespace hopacsota::cli {

// Flags that several commands have. Each target must outlive the parse.

void declare_settings(Flags& flags, driver::Settings& settings);
/// Entries, suites and the settings.
void declare_selection(Flags& flags, const std::string& entries_help, driver::Selection& selection);
void declare_only(Flags& flags, std::vector<std::string>& patterns);
void declare_exploration(Flags& flags, driver::Exploration& exploration);
/// All of a recipe but its shape and its size.
void declare_recipe(Flags& flags, driver::generate::Recipe& recipe);

}  // namespace hopacsota::cli

#include "cli/shared_flags.h"

#include <fmt/core.h>

namespace hopacsota::cli {

void declare_settings(Flags& flags, driver::Settings& settings) {
  Flags group = flags.group("Build settings (also keys of hopacsota.toml, beside or above the entry)");
  for (const driver::SettingHelp& known : driver::known_settings()) {
    group.read({"--" + known.name, known.value_name, known.help},
               [&settings, name = known.name](const std::string& value) {
                 settings.add({name, value});
               });
  }
}

void declare_selection(Flags& flags, const std::string& entries_help, driver::Selection& selection) {
  flags.arguments("ENTRY", entries_help, selection.entries);
  flags.read({"--suite", "FILE", "Take the programs of a cases.tsv too; may be repeated"},
             [&selection](const std::string& value) { selection.suites.push_back(value); });
  declare_settings(flags, selection.settings);
  selection.note = os::write_error_stream;
}

void declare_only(Flags& flags, std::vector<std::string>& patterns) {
  flags.read(
      {"--only", "PATTERN", "Take only the programs with this name, in which * matches anything; may be repeated"},
      [&patterns](const std::string& value) { patterns.push_back(value); });
}

void declare_exploration(Flags& flags, driver::Exploration& exploration) {
  flags.read({"--inject", "NAME", "Put a known defect into the build; see `check --list-faults`"},
             [&exploration](const std::string& value) {
               std::vector<const sim::Fault*> known;
               std::vector<std::string_view> names;
               for (const auto family : {sim::faults(), sim::thread_faults()}) {
                 for (const sim::Fault& fault : family) names.push_back(known.emplace_back(&fault)->name);
               }
               exploration.fault = known[parse_choice(value, names)];
             });
  flags.toggle("--front-end", "Explore parsing and type checking too, instead of running them once",
               exploration.explores_front_end);
}

void declare_recipe(Flags& flags, driver::generate::Recipe& recipe) {
  constexpr std::uint64_t most_weight = 10'000;
  flags.number({"--seed", "N", "The same seed gives the same package"}, recipe.seed);
  flags.read({"--unannotated", "SHARE",
              fmt::format("The share of methods without a type annotation, 0 to 1 (default: {})", recipe.unannotated)},
             [&recipe](const std::string& value) {
               recipe.unannotated = parse_real(value);
               if (recipe.unannotated > 1) throw UsageError(fmt::format("`{}` is not a share from 0 to 1", value));
             });
  flags.number({"--weight", "N", "Rounds of compile-time arithmetic in a method"}, recipe.weight, 1, most_weight);
}

}  // namespace hopacsota::cli

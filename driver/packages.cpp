#include "cli/recipe.h"

#include <fmt/format.h>

#include <filesystem>

#include "cli/files.h"

namespace hopacsota::cli {

namespace fs = std::filesystem;
namespace generate = core::generate;

void declare_recipe(Flags& flags, generate::Recipe& recipe) {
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

generate::Shape parse_shape(std::string_view text) {
  return static_cast<generate::Shape>(parse_choice(text, {generate::shape_names.begin(), generate::shape_names.end()}));
}

std::string shape_spellings() { return fmt::format("{}", fmt::join(generate::shape_names, "|")); }

std::string write_package(const generate::Recipe& recipe, const std::string& folder) {
  const fs::path root(folder);
  std::error_code error;
  fs::create_directories(root, error);
  if (error) throw UsageError(fmt::format("cannot make the folder {}: {}", folder, error.message()));
  const std::vector<generate::File> files = generate::package_of(recipe);
  for (const generate::File& file : files) {
    const fs::path path = root / file.name;
    if (fs::exists(path, error) && !read_file(path).starts_with(generate::mark)) {
      throw UsageError(fmt::format("{} was not generated, so it is not replaced; name another folder", path.string()));
    }
  }
  for (const generate::File& file : files) write_file(root / file.name, file.text);
  return root / generate::entry_name;
}

}  // namespace hopacsota::cli

#include "driver/study/packages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "os/files.h"

namespace hopacsota::driver {

namespace fs = std::filesystem;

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
    if (fs::exists(path, error) && !os::read_file(path).starts_with(generate::mark)) {
      throw UsageError(fmt::format("{} was not generated, so it is not replaced; name another folder", path.string()));
    }
  }
  for (const generate::File& file : files) os::write_file(root / file.name, file.text);
  return root / generate::entry_name;
}

}  // namespace hopacsota::driver

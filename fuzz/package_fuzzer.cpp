#include "core/package/package_file.h"
#include "fuzz/diagnostics.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hopacsota;
  sched::Interner names;
  core::Sources sources;
  const core::FileId file = sources.add("package.spiproj", std::string(fuzz::text_of(data, size)));
  for (const core::Dialect* dialect : core::dialects) {
    core::BuildOptions options;
    options.dialect = dialect;
    std::vector<core::Diagnostic> errors;
    const bool is_read =
        core::package::parse_package_file(file, sources[file].text, options, names, errors).has_value();
    fuzz::require(is_read == errors.empty(), "a package file is read, or has an error");
    fuzz::require_sound(errors, sources);
  }
  return 0;
}

#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "os/files.h"
#include "os/temporary.h"

namespace hopacsota::os {

/// A new folder under the temporary one, removed with all that is in it. Throws `Error`.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code error;
    std::string pattern = std::filesystem::temp_directory_path(error) / "hopacsota-XXXXXX";
    if (!error && mkdtemp(pattern.data()) == nullptr) error = {errno, std::generic_category()};
    if (error) throw Error("cannot make a folder under $TMPDIR or /tmp: " + error.message());
    path_ = pattern;
    temporary_.emplace(pattern);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view text) const {
    std::string file = path_ / name;
    write_file(file, text);
    return file;
  }

 private:
  std::filesystem::path path_;
  std::optional<Temporary> temporary_;
};

}  // namespace hopacsota::os

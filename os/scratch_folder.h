#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace hopacsota::sim {

/// A new folder under the temporary one, removed with all that is in it. Errors are `std::system_error`s.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "hopacsota-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
    path_ = pattern;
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
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
      throw std::system_error(errno, std::generic_category(), file);
    }
    return file;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace hopacsota::sim

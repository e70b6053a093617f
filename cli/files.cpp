#include "cli/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <system_error>

#include "cli/flags.h"

namespace hopacsota::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::string_view verb, std::string_view path, int error) {
  throw UsageError(fmt::format("cannot {} {}: {}", verb, path, std::generic_category().message(error)));
}

bool put(std::FILE* file, std::string_view text) {
  return (text.empty() || std::fwrite(text.data(), 1, text.size(), file) == text.size()) && std::fflush(file) == 0;
}

/// Sets `errno` if it fails.
bool overwrite(const fs::path& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return false;
  const bool is_written = put(file, text);
  return std::fclose(file) == 0 && is_written;
}

/// A device or a pipe, which cannot be replaced.
bool is_special(const fs::file_status& status) { return fs::exists(status) && !fs::is_regular_file(status); }

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) refuse("read", path, errno);
  std::string text;
  std::array<char, 1 << 16> block;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
    text.append(block.data(), size);
  if (std::ferror(file.get()) != 0) refuse("read", path, errno);
  return text;
}

void write_file(const std::string& path, std::string_view text) {
  if (path == "-") {
    if (!put(stdout, text)) refuse("write", "the standard output", errno);
    return;
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (is_special(old)) {
    if (!overwrite(path, text)) refuse("write", path, errno);
    return;
  }
  // Through a symbolic link, the file behind it is replaced.
  const fs::path target = fs::exists(old) ? fs::canonical(path) : fs::path(path);
  const fs::path draft = target.parent_path() / fmt::format(".hopacsota-{}.tmp", getpid());
  if (overwrite(draft, text)) {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
    if (std::rename(draft.c_str(), target.c_str()) == 0) return;
  }
  const int error = errno;
  fs::remove(draft, ignored);
  refuse("write", path, error);
}

void require_writable(const std::string& path) {
  if (path.empty() || path == "-") return;
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::is_directory(old)) refuse("write", path, EISDIR);
  const fs::path tested = is_special(old) ? fs::path(path) : fs::path(path).parent_path() / ".";
  if (access(tested.c_str(), W_OK) != 0) refuse("write", path, errno);
}

void require_apart(const std::vector<NamedPath>& paths) {
  std::map<fs::path, std::string_view> seen;
  for (const auto& [name, path] : paths) {
    std::error_code ignored;
    if (path.empty() || (path != "-" && is_special(fs::status(path, ignored)))) continue;
    const fs::path file = path == "-" ? fs::path(path) : fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    if (const auto [other, is_new] = seen.emplace(file, name); !is_new && !file.empty()) {
      throw UsageError(fmt::format("{} and {} are both {}", other->second, name, path == "-" ? "stdout" : path));
    }
  }
}

void write_error_stream(std::string_view text) { put(stderr, text); }

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) != 0 && environment("TERM") != "dumb"; }

bool wants_colour(Stream stream) { return is_terminal(stream) && environment("NO_COLOR").empty(); }

}  // namespace hopacsota::cli

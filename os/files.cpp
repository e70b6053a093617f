#include "os/files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <system_error>

#include "os/signals.h"
#include "os/temporary.h"

namespace hopacsota::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::string_view verb, std::string_view path, int error) {
  throw Error(fmt::format("cannot {} {}: {}", verb, path, std::generic_category().message(error)));
}

bool put(std::FILE* file, std::string_view text) {
  return (text.empty() || std::fwrite(text.data(), 1, text.size(), file) == text.size()) && std::fflush(file) == 0;
}

/// Sets `errno` if it fails, as it does without a file.
bool put_and_close(std::FILE* file, std::string_view text) {
  if (file == nullptr) return false;
  const bool is_written = put(file, text);
  return std::fclose(file) == 0 && is_written;
}

/// A device or a pipe, which cannot be replaced.
bool is_special(const fs::file_status& status) { return fs::exists(status) && !fs::is_regular_file(status); }

bool is_open_as(const fs::path& path, int descriptor) {
  struct stat named = {};
  struct stat open = {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &open) == 0 && S_ISREG(named.st_mode) &&
         named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

/// Where the text for a path goes.
struct Destination {
  /// Past any symbolic links. It need not exist.
  fs::path file;
  /// Set for one of this process's streams. Replacing the file behind it would lose what others write there.
  std::optional<int> descriptor = {};
};

Destination destination_of(const std::string& path) {
  if (path == "-") return {path, STDOUT_FILENO};
  constexpr int most_links = 40;
  std::error_code ignored;
  fs::path file = path;
  for (int links = 0; fs::is_symlink(file, ignored); ++links) {
    if (links == most_links) refuse("write", path, ELOOP);
    if (fs::equivalent(file.parent_path() / ".", "/dev/fd", ignored)) return {file, std::stoi(file.filename())};
    file = file.parent_path() / fs::read_symlink(file, ignored);
  }
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (is_open_as(file, descriptor)) return {file, descriptor};
  }
  return {file};
}

/// A rename asks only for the folder's permission, and the superuser has every permission.
void refuse_read_only(const std::string& path, const fs::file_status& status) {
  constexpr fs::perms writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if (!fs::exists(status)) return;
  if ((status.permissions() & writing) == fs::perms::none)
    throw Error(fmt::format("cannot write {}: it is read-only", path));
  if (access(path.c_str(), W_OK) != 0) refuse("write", path, errno);
}

/// Gives 0 or an error number.
int replace(const fs::path& file, const fs::file_status& old, std::string_view text) {
  // Builds in two containers can share a folder and a process id.
  fs::path draft;
  std::FILE* stream = nullptr;
  for (unsigned attempt = 0; stream == nullptr; ++attempt) {
    draft = file.parent_path() / fmt::format(".hopacsota-{}-{}.tmp", getpid(), attempt);
    stream = std::fopen(draft.c_str(), "wbx");
    if (stream == nullptr && errno != EEXIST) return errno;
  }
  const Temporary temporary(draft);
  std::error_code ignored;
  if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (put_and_close(stream, text) && std::rename(draft.c_str(), file.c_str()) == 0) return 0;
  const int error = errno;
  fs::remove(draft, ignored);
  return error;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Read try_read_file(const std::string& path, std::uint64_t most_bytes) {
  const auto failure = [](int error) { return Read{{}, {error, std::generic_category()}}; };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  struct stat status = {};
  if (!file || fstat(fileno(file.get()), &status) != 0) return failure(errno);
  if (static_cast<std::uint64_t>(status.st_size) > most_bytes) return failure(EFBIG);
  // A pipe has no size. The byte to spare shows the end of any other file without a second read.
  std::string text(status.st_size + 1, '\0');
  std::size_t size = 0;
  while ((size += std::fread(&text[size], 1, text.size() - size, file.get())) == text.size()) {
    if (size > most_bytes) return failure(EFBIG);
    text.resize(2 * size + 4096);
  }
  if (std::ferror(file.get()) != 0) return failure(errno);
  text.resize(size);
  return {std::move(text), {}};
}

std::string read_file(const std::string& path) {
  Read read = try_read_file(path);
  if (read.error) refuse("read", path, read.error.value());
  return std::move(read.text);
}

void write_file(const std::string& path, std::string_view text) {
  const auto [file, descriptor] = destination_of(path);
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (descriptor == STDOUT_FILENO) {
    // A signal may have taken the terminal or the reader away, which must not cost the files that follow.
    if (!put(stdout, text) && !is_interrupted()) refuse("write", "the standard output", errno);
  } else if (descriptor || is_special(old)) {
    std::FILE* stream = descriptor ? fdopen(dup(*descriptor), "wb") : std::fopen(path.c_str(), "wb");
    if (!put_and_close(stream, text)) refuse("write", path, errno);
  } else {
    refuse_read_only(path, old);
    if (const int error = replace(file, old, text)) refuse("write", path, error);
  }
}

bool is_standard_output(const std::string& path) { return destination_of(path).descriptor == STDOUT_FILENO; }

std::string extension_of(const std::string& path) {
  std::string extension = fs::path(path).extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

void require_writable(const std::string& path) {
  const auto [file, descriptor] = destination_of(path);
  if (path.empty() || descriptor) return;
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::is_directory(old)) refuse("write", path, EISDIR);
  refuse_read_only(path, old);
  if (!is_special(old) && access((file.parent_path() / ".").c_str(), W_OK) != 0) refuse("write", path, errno);
}

void require_apart(const std::vector<NamedPath>& paths) {
  std::map<fs::path, std::string_view> seen;
  for (const auto& [name, path] : paths) {
    std::error_code ignored;
    const auto [target, descriptor] = destination_of(path);
    const bool is_output = descriptor == STDOUT_FILENO;
    if (path.empty() || (!is_output && is_special(fs::status(path, ignored)))) continue;
    const fs::path file = is_output ? "-" : fs::weakly_canonical(fs::absolute(target, ignored), ignored);
    if (const auto [other, is_new] = seen.emplace(file, name); !is_new && !file.empty()) {
      throw Error(fmt::format("{} and {} are both {}", other->second, name, is_output ? "stdout" : path));
    }
  }
}

void write_error_stream(std::string_view text) { put(stderr, text); }

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) != 0 && environment("TERM") != "dumb"; }

bool wants_colour(Stream stream) { return is_terminal(stream) && environment("NO_COLOR").empty(); }

}  // namespace hopacsota::os

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "os/error.h"

namespace hopacsota::os {

/// A file's bytes, or why it has none. One of more than `most_bytes` is too large.
struct Read {
  std::string text;
  std::error_code error;
};
Read try_read_file(const std::string& path, std::uint64_t most_bytes = UINT64_MAX);
/// Throws `Error`.
std::string read_file(const std::string& path);

/// The text past the byte order mark with which some editors start a file.
inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\uFEFF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

/// Replaces a file all at once, so that a full disk or a kill leaves the old one. `-` is the standard output,
/// and a name for an open stream, such as `/dev/stdout`, adds to the stream. Throws `Error`, for a read-only file
/// too.
void write_file(const std::string& path, std::string_view text);

/// Whether it is `-` or another name for the standard output.
bool is_standard_output(const std::string& path);

/// With its point, and in lower case.
std::string extension_of(const std::string& path);

/// Throws `Error` if an output could not be written, so that long work is not done in vain. Empty and `-` pass.
void require_writable(const std::string& path);

/// A path that may be empty, and what the user knows it as.
struct NamedPath {
  std::string_view name;
  std::string path;
};
/// Throws `Error` if two of the paths are one file, so that neither is lost to the other.
void require_apart(const std::vector<NamedPath>& paths);

void write_error_stream(std::string_view text);

enum class Stream : int { output = 1, error = 2 };
/// Whether the stream is a terminal that can move its cursor.
bool is_terminal(Stream stream);
/// The same, unless `NO_COLOR` is set.
bool wants_colour(Stream stream);

}  // namespace hopacsota::os

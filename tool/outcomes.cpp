#include "tool/outcomes.h"

#include <fmt/core.h>

#include <cctype>

#include "os/files.h"
#include "sim/explore/hash.h"
#include "tool/values.h"

namespace hopacsota::tool {

std::string plain_file_name(std::string_view name) {
  constexpr std::size_t longest = 120;
  std::string plain;
  for (const unsigned char letter : name) {
    const bool is_plain =
        std::isalnum(letter) || letter >= 0x80 || (!plain.empty() && (letter == '.' || letter == '-'));
    if (is_plain || letter == '_' || !plain.ends_with('_')) plain += is_plain ? static_cast<char>(letter) : '_';
  }
  if (plain.size() <= longest) return plain;
  std::size_t end = longest;
  while (end > 0 && (plain[end] & 0xC0) == 0x80) --end;
  return plain.substr(0, end) + '-' + sim::sha256_hex(name).substr(0, 8);
}

void make_folders(const std::filesystem::path& path) {
  std::error_code error;
  if (!path.empty()) std::filesystem::create_directories(path, error);
  if (error) throw UsageError(fmt::format("cannot make the folder {}: {}", path.string(), error.message()));
}

OutcomeFolder::OutcomeFolder(const std::string& path) : root_(path) { make_folders(root_); }

void OutcomeFolder::begin(std::string_view program, std::string output_file) {
  const std::string plain = plain_file_name(program);
  std::string name = plain;
  for (int count = 2; !taken_.insert(name).second; ++count) name = fmt::format("{}-{}", plain, count);
  output_file_ = std::move(output_file);
  folder_ = root_ / name;
}

void OutcomeFolder::save(std::string_view side, const sched::Outcome& outcome) const {
  const std::filesystem::path folder = folder_ / plain_file_name(side);
  make_folders(folder);
  os::write_file(folder / "status.txt", outcome.status + '\n');
  os::write_file(folder / output_file_, outcome.output);
  os::write_file(folder / "prints.txt", outcome.prints);
  os::write_file(folder / "diagnostics.txt", outcome.diagnostics);
}

}  // namespace hopacsota::tool

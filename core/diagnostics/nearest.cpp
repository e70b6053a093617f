#include "core/diagnostics/nearest.h"

#include <cctype>

namespace hopacsota::core {
namespace {

constexpr std::size_t longest_name = 64;

/// How many letters must be added, removed, replaced or swapped with their neighbour, whatever their case.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  const auto same = [&](std::size_t row, std::size_t column) {
    return std::tolower(static_cast<unsigned char>(one[row - 1])) ==
           std::tolower(static_cast<unsigned char>(other[column - 1]));
  };
  std::array<std::array<std::uint8_t, longest_name + 1>, longest_name + 1> table{};
  for (std::size_t row = 0; row <= one.size(); ++row) {
    for (std::size_t column = 0; column <= other.size(); ++column) {
      int least = static_cast<int>(row + column);
      if (row > 0 && column > 0) {
        least = std::min({table[row - 1][column] + 1, table[row][column - 1] + 1,
                          table[row - 1][column - 1] + (same(row, column) ? 0 : 1)});
      }
      if (row > 1 && column > 1 && same(row, column - 1) && same(row - 1, column))
        least = std::min(least, table[row - 2][column - 2] + 1);
      table[row][column] = static_cast<std::uint8_t>(least);
    }
  }
  return table[one.size()][other.size()];
}

}  // namespace

void Nearest::offer(std::string_view name) {
  const std::size_t most = written_.size() / 3;
  const std::size_t longer = std::max(name.size(), written_.size());
  if (name == written_ || longer > longest_name || longer - std::min(name.size(), written_.size()) > most) return;
  const std::size_t distance = edit_distance(written_, name);
  if (distance > most || distance > distance_ || (distance == distance_ && name >= best_)) return;
  distance_ = distance;
  best_ = name;
}

void Nearest::suggest_in(Diagnostic& diagnostic) const {
  if (!best_.empty()) diagnostic.notes.insert(diagnostic.notes.begin(), "did you mean `" + best_ + "`?");
}

}  // namespace hopacsota::core

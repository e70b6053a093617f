#include "core/diagnostics/nearest.h"

#include <bit>
#include <utility>

namespace hopacsota::core {
namespace {

constexpr std::size_t longest_name = 64;

char in_lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// A bit for each letter, whatever its case. Some other characters share them.
std::uint64_t letters_of(std::string_view name) {
  std::uint64_t letters = 0;
  for (const char letter : name)
    letters |= std::uint64_t{1} << (static_cast<unsigned char>(in_lower_case(letter)) % 64U);
  return letters;
}

/// How many letters must be added, removed, replaced or swapped with their neighbour, whatever their case.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  const auto same = [&](std::size_t row, std::size_t column) {
    return in_lower_case(one[row - 1]) == in_lower_case(other[column - 1]);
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

Nearest::Nearest(std::string_view written) : written_(written), letters_(letters_of(written)) {}

void Nearest::offer(std::string_view name) {
  const std::size_t most = written_.size() / 3;
  const std::size_t longer = std::max(name.size(), written_.size());
  if (name == written_ || longer > longest_name || longer - std::min(name.size(), written_.size()) > most) return;
  // Each letter that only one of the two has takes an edit.
  const std::uint64_t letters = letters_of(name);
  if (std::cmp_greater(std::max(std::popcount(letters & ~letters_), std::popcount(letters_ & ~letters)), most)) return;
  const std::size_t distance = edit_distance(written_, name);
  if (distance > most || distance > distance_ || (distance == distance_ && name >= best_)) return;
  distance_ = distance;
  best_ = name;
}

void Nearest::suggest_in(Diagnostic& diagnostic) const {
  if (!best_.empty()) diagnostic.notes.insert(diagnostic.notes.begin(), "did you mean `" + best_ + "`?");
}

}  // namespace hopacsota::core

// Fields of one width come out as .NET's unstable array sort leaves them, which makes that sort's exchanges a part of
// the output format: a network for three elements, a stable sort up to sixteen, and median-of-three partitions beyond.
#include "core/codegen/c/field_order.h"

#include <algorithm>

namespace hopacsota::core::codegen {
namespace {

using residual::Atom;

int width(const Atom& field) {
  constexpr std::array<int, primitive_count> widths = {1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 1, 8, 1};
  return field.type.is(residual::Sort::primitive) ? widths[static_cast<std::size_t>(field.type.primitive())] : 8;
}

bool is_wider(const Atom& left, const Atom& right) { return width(left) > width(right); }

void order_three(Atom& first, Atom& middle, Atom& last) {
  if (is_wider(middle, first)) std::swap(first, middle);
  if (is_wider(last, first)) std::swap(first, last);
  if (is_wider(last, middle)) std::swap(middle, last);
}

/// Returns where the pivot ends up.
std::size_t partition(std::span<Atom> fields) {
  Atom& middle = fields[(fields.size() - 1) / 2];
  order_three(fields.front(), middle, fields.back());
  Atom& pivot = fields[fields.size() - 2];
  std::swap(middle, pivot);
  std::size_t left = 0;
  for (std::size_t right = fields.size() - 2;; std::swap(fields[left], fields[right])) {
    while (is_wider(fields[++left], pivot)) {
    }
    while (is_wider(pivot, fields[--right])) {
    }
    if (left >= right) break;
  }
  std::swap(fields[left], pivot);
  return left;
}

// With only four widths the partitions are even, so the recursion is shallow.
void order(std::span<Atom> fields) {
  if (fields.size() == 3) return order_three(fields[0], fields[1], fields[2]);
  if (fields.size() <= 16) return std::stable_sort(fields.begin(), fields.end(), is_wider);
  const std::size_t pivot = partition(fields);
  order(fields.first(pivot));
  order(fields.subspan(pivot + 1));
}

}  // namespace

std::vector<Atom> in_field_order(residual::Atoms fields) {
  std::vector<Atom> ordered(fields.begin(), fields.end());
  order(ordered);
  return ordered;
}

}  // namespace hopacsota::core::codegen

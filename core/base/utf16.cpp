#include "core/base/utf16.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/name.h"

namespace hopacsota::core {
namespace {

constexpr char32_t first_high = 0xD800;
constexpr char32_t first_low = 0xDC00;
constexpr char32_t first_astral = 0x10000;

bool is_high(char32_t unit) { return (unit & 0xFC00) == first_high; }
bool is_low(char32_t unit) { return (unit & 0xFC00) == first_low; }

}  // namespace

// The library's decoder refuses the lone surrogates that must survive here.
std::u16string to_utf16(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    char32_t point = lead & (0x7FU >> length);
    for (int byte = 1; byte < length && at < text.size(); ++byte) point = point << 6 | (text[at++] & 0x3F);
    if (point >= first_astral) {
      units.push_back(static_cast<char16_t>(first_high + ((point - first_astral) >> 10)));
      point = first_low + (point & 0x3FF);
    }
    units.push_back(static_cast<char16_t>(point));
  }
  return units;
}

std::string from_utf16(std::u16string_view units) {
  std::string text;
  for (std::size_t at = 0; at < units.size(); ++at) {
    char32_t point = units[at];
    if (is_high(point) && at + 1 < units.size() && is_low(units[at + 1])) {
      point = first_astral + ((point - first_high) << 10) + (static_cast<char32_t>(units[++at]) - first_low);
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(point), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
  }
  return text;
}

int compare_utf16(std::string_view left, std::string_view right) {
  const auto [in_left, in_right] = std::ranges::mismatch(left, right);
  if (in_left == left.end() || in_right == right.end()) return left.compare(right);
  // The two encodings disagree only on how the code points that take four bytes sort.
  constexpr unsigned char first_surrogate_lead = 0xED;
  const auto left_byte = static_cast<unsigned char>(*in_left);
  const auto right_byte = static_cast<unsigned char>(*in_right);
  if (std::min(left_byte, right_byte) < first_surrogate_lead) return left_byte - right_byte;
  return to_utf16(left).compare(to_utf16(right));
}

bool sorts_before(Name left, Name right) { return left != right && compare_utf16(left.text(), right.text()) < 0; }

}  // namespace hopacsota::core

#include "core/syntax/characters.h"

#include <utf8proc.h>

namespace hopacsota::core::syntax {
namespace {

utf8proc_category_t category(char32_t point) { return utf8proc_category(static_cast<utf8proc_int32_t>(point)); }

}  // namespace

Character first_character(std::string_view text) {
  utf8proc_int32_t point = 0;
  const utf8proc_ssize_t bytes =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
  return {static_cast<char32_t>(point), static_cast<std::uint32_t>(bytes)};
}

bool is_letter(char32_t point) {
  return category(point) >= UTF8PROC_CATEGORY_LU && category(point) <= UTF8PROC_CATEGORY_LO;
}
bool is_digit(char32_t point) { return category(point) == UTF8PROC_CATEGORY_ND; }
bool is_upper_case(char32_t point) { return category(point) == UTF8PROC_CATEGORY_LU; }

}  // namespace hopacsota::core::syntax

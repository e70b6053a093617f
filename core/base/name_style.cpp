#include "core/base/name_style.h"

#include <utf8proc.h>

#include "core/base/utf16.h"

namespace hopacsota::core {

std::optional<std::string> in_style(std::string_view name, std::string_view style) {
  if (style == "exact") return std::string(name);
  if (style != "lower" && style != "initial" && style != "snake" && style != "kebab") return std::nullopt;
  std::u16string styled;
  for (const char16_t letter : to_utf16(name)) {
    const auto lower = static_cast<char16_t>(utf8proc_tolower(letter));
    if (lower != letter && !styled.empty() && style != "lower") styled += style == "snake" ? u'_' : u'-';
    styled += lower;
    if (style == "initial") break;
  }
  return from_utf16(styled);
}

}  // namespace hopacsota::core

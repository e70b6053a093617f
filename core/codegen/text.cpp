#include "core/codegen/text.h"

#include <array>
#include <charconv>

namespace hopacsota::core::codegen {
namespace {

std::string quoted(std::string_view text, char quote) {
  std::string result(1, quote);
  for (std::size_t at = 0; at < text.size(); ++at) {
    // Half a surrogate pair is no UTF-8.
    if (text[at] == '\xED' && at + 2 < text.size() && (text[at + 1] & 0x20) != 0) {
      result += "\uFFFD";
      at += 2;
      continue;
    }
    switch (text[at]) {
      case '\b': result += "\\b"; break;
      case '\t': result += "\\t"; break;
      case '\n': result += "\\n"; break;
      case '\r': result += "\\r"; break;
      case '\\': result += "\\\\"; break;
      case '"': result += quote == '"' ? "\\\"" : "\""; break;
      default: result += text[at];
    }
  }
  return result += quote;
}

}  // namespace

std::string variable_name(std::uint64_t number) {
  std::array<char, 24> text{'v'};
  return {text.data(), std::to_chars(text.data() + 1, text.data() + text.size(), number).ptr};
}

std::string quoted_string(std::string_view text) { return quoted(text, '"'); }

std::string quoted_character(Literal character) { return quoted(bare_text(character), '\''); }

std::string float_text(Literal literal, bool point_after_exponent) {
  std::string text = bare_text(literal);
  if (text.find_first_of(point_after_exponent ? "." : ".E") == std::string::npos) text += ".0";
  return text;
}

}  // namespace hopacsota::core::codegen

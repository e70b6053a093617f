#include "core/codegen/text.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/utf16.h"

namespace hopacsota::core::codegen {
namespace {

std::optional<char16_t> surrogate_at(std::string_view text, std::size_t at) {
  if (text[at] != '\xED' || at + 2 >= text.size() || (text[at + 1] & 0x20) == 0) return std::nullopt;
  return to_utf16(text.substr(at, 3))[0];
}

/// The bytes that `in_quotes` has to look at.
constexpr std::array<bool, 256> may_need_escape = [] {
  std::array<bool, 256> table{};
  for (const unsigned char byte : std::string_view("\b\t\n\r\\\"\xED")) table[byte] = true;
  return table;
}();

std::size_t plain_start_of(std::string_view text) {
  return std::find_if(text.begin(), text.end(), [](unsigned char byte) { return may_need_escape[byte]; }) -
         text.begin();
}

std::string in_quotes(std::string_view text, char quote) {
  std::string result(1, quote);
  bool has_halves = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t plain = plain_start_of(text.substr(at));
    result += text.substr(at, plain);
    at += plain;
    if (at == text.size()) break;
    if (const std::optional<char16_t> half = surrogate_at(text, at)) {
      // It is no UTF-8, and F# keeps its escape only in a character.
      const std::string escape = fmt::format("\\u{:04X}", static_cast<unsigned>(*half));
      result += quote == '"' ? fmt::format(R"(" + string '{}' + ")", escape) : escape;
      has_halves = true;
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
  result += quote;
  return has_halves && quote == '"' ? '(' + result + ')' : result;
}

bool ends_inside_string(std::string_view code) {
  bool is_inside = false;
  for (std::size_t at = 0; at < code.size(); at += code[at] == '\\' ? 2 : 1) is_inside ^= code[at] == '"';
  return is_inside;
}

}  // namespace

void Lines::add_line(std::initializer_list<std::string_view> pieces) const {
  std::size_t size = 1;
  for (const std::string_view piece : pieces) size += piece.size();
  text_->append(indent_ + size, ' ');
  char* next = text_->data() + text_->size() - size;
  for (const std::string_view piece : pieces) next += piece.copy(next, piece.size());
  *next = '\n';
}

std::string variable_name(std::uint64_t number) {
  std::array<char, 24> text{'v'};
  return {text.data(), std::to_chars(text.data() + 1, text.data() + text.size(), number).ptr};
}

std::string quoted_string(std::string_view text) { return in_quotes(text, '"'); }

void write_quoted_string(Buffer& buffer, std::string_view text) {
  plain_start_of(text) == text.size() ? buffer.add('"', text, '"') : buffer.add(quoted_string(text));
}

std::string quoted_character(Literal character) { return in_quotes(bare_text(character), '\''); }

std::string float_text(Literal literal) {
  std::string text = bare_text(literal);
  if (text.find_first_of(".E") == std::string::npos) text += ".0";
  return text;
}

void splice_negative(std::string& text, std::string_view value, std::string_view operators) {
  const bool joins =
      !text.empty() && operators.find(text.back()) != std::string_view::npos && !ends_inside_string(text);
  text.append(joins ? "(" : "").append(value).append(joins ? ")" : "");
}

}  // namespace hopacsota::core::codegen

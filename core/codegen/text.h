#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/literal.h"
#include "core/codegen/buffer.h"

namespace hopacsota::core::codegen {

/// Writes indented lines to a string.
class Lines {
 public:
  explicit Lines(std::string& text, std::size_t indent = 0) : text_(&text), indent_(indent) {}

  Lines indented() const { return Lines(*text_, indent_ + 4); }

  /// One line, of the pieces one after another.
  template <class... Pieces>
  void add(const Pieces&... pieces) const {
    add_line({std::string_view(pieces)...});
  }
  void add_unless_empty(std::string_view line) const {
    if (!line.empty()) add(line);
  }
  template <class... Arguments>
  void format(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) const {
    add(fmt::format(pattern, std::forward<Arguments>(arguments)...));
  }

 private:
  void add_line(std::initializer_list<std::string_view> pieces) const;

  std::string* text_;
  std::size_t indent_;
};

/// The texts of a range's elements, asked for in order, with a separator between them.
template <class Range, class TextOf>
std::string joined(const Range& range, std::string_view separator, TextOf&& text_of) {
  std::string text;
  std::string_view before;
  for (const auto& element : range) text.append(std::exchange(before, separator)).append(text_of(element));
  return text;
}

/// The pattern with each hole replaced by the text for its position, asked for in order.
template <class TextAt>
std::string filled(std::string_view pattern, TextAt&& text_at, std::string_view hole = "{}") {
  std::string text;
  for (std::size_t index = 0;; ++index) {
    const std::size_t at = pattern.find(hole);
    text += pattern.substr(0, at);
    if (at == std::string_view::npos) return text;
    text += text_at(index);
    pattern.remove_prefix(at + hole.size());
  }
}

/// `v12`.
std::string variable_name(std::uint64_t number);

/// String and character literals, which both backends write alike.
std::string quoted_string(std::string_view text);
void write_quoted_string(Buffer& buffer, std::string_view text);
std::string quoted_character(Literal character);

/// An integer with no suffix.
inline void write_integer(Buffer& buffer, Literal integer) {
  is_signed_integer(integer.type) ? buffer.add(integer.as_signed()) : buffer.add(integer.bits);
}

/// What a function writes to a buffer.
template <class Write>
std::string written(Write&& write) {
  Buffer buffer;
  write(buffer);
  return std::string(buffer.text());
}

/// A finite float, with a point or an exponent.
std::string float_text(Literal literal);

/// Adds a negative number to the text of a macro, in parentheses if its sign would join an operator that ends in one of
/// `operators`.
void splice_negative(std::string& text, std::string_view value, std::string_view operators);

}  // namespace hopacsota::core::codegen

#pragma once

#include <array>
#include <cstring>
#include <string_view>

#include "core/base/dialect.h"
#include "core/syntax/token.h"

namespace hopacsota::core::syntax {

/// Classifies and interns the names, keywords and operators of one text. It remembers short ones that it has met
/// lately.
class Words {
 public:
  Words(std::string_view text, const Dialect& dialect, sched::Interner& names)
      : end_(text.data() + text.size()), dialect_(dialect), names_(names) {}

  /// The token for a name, a keyword or an infix operator, without its place. The word must lie in the text.
  /// It holds until the next call.
  [[gnu::always_inline]] const Token& find(std::string_view word) {
    constexpr std::size_t longest = sizeof(std::uint64_t);
    if (word.size() > longest || static_cast<std::size_t>(end_ - word.data()) < longest) return latest_ = make(word);
    constexpr std::string_view masks("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\0", 2 * longest);
    const std::uint64_t key = eight_bytes_at(word.data()) & eight_bytes_at(masks.data() + longest - word.size());
    Known& known = known_[key * 0x9E3779B97F4A7C15 >> (64 - index_bits)];
    if (known.key != key) known = {key, make(word)};
    return known.token;
  }

  /// The kind of a keyword or of its abbreviation, and `lower_name` for any other word.
  TokenKind keyword(std::string_view word) const;

 private:
  static constexpr unsigned index_bits = 7;
  struct Known {
    std::uint64_t key = 0;
    Token token;
  };

  static std::uint64_t eight_bytes_at(const char* first) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, first, sizeof bytes);
    return bytes;
  }
  std::string_view unabbreviated(std::string_view word) const;
  Token make(std::string_view word) const;

  const char* end_;
  const Dialect& dialect_;
  sched::Interner& names_;
  std::array<Known, std::size_t{1} << index_bits> known_ = {};
  Token latest_;
};

std::string_view spelling(Sign sign);
/// Of a keyword or a bracket.
std::string_view spelling(TokenKind kind);

}  // namespace hopacsota::core::syntax

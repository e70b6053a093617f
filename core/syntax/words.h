#pragma once

#include <tsl/robin_map.h>

#include <string_view>

#include "core/base/dialect.h"
#include "core/syntax/token.h"

namespace hopacsota::core::syntax {

/// The names, keywords and operators of one file, each classified and interned once.
class Words {
 public:
  Words(const Dialect& dialect, sched::Interner& names);

  /// The token for a name, a keyword or an infix operator, without its place. The text must outlive the table.
  const Token& find(std::string_view text) {
    const auto found = tokens_.find(text);
    return found != tokens_.end() ? found->second : add(text);
  }

 private:
  struct Hash {
    std::size_t operator()(std::string_view text) const {
      std::uint64_t hash = 0;
      for (const char byte : text) hash = hash * 131 + static_cast<unsigned char>(byte);
      return (hash * 0x9E3779B97F4A7C15) >> 32;
    }
  };

  const Token& add(std::string_view text);

  const Dialect& dialect_;
  sched::Interner& names_;
  tsl::robin_map<std::string_view, Token, Hash> tokens_;
};

std::string_view spelling(Sign sign);
/// Of a keyword or a bracket.
std::string_view spelling(TokenKind kind);

}  // namespace hopacsota::core::syntax

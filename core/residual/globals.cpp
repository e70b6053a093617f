#include "core/residual/globals.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace hopacsota::core::residual {
namespace {

constexpr std::array<bool, 256> word_letters = [] {
  std::array<bool, 256> table{};
  for (std::size_t letter = 0; letter < table.size(); ++letter)
    table[letter] = (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z') || letter == '_';
  return table;
}();

constexpr auto is_in_word = [](unsigned char letter) { return word_letters[letter]; };

template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* begin = std::find_if(at, text.end(), is_in_word);
    at = std::find_if_not(begin, text.end(), is_in_word);
    if (begin != at) visit(std::string_view(begin, at));
  }
}

/// The name that a global declares, if it is one private `let`, `type` or `module`.
std::string_view declared_name(std::string_view global) {
  std::vector<std::string_view> words;
  for_each_word(global, [&](std::string_view word) { words.push_back(word); });
  const auto is_among = [](std::string_view word, std::initializer_list<std::string_view> list) {
    return std::ranges::count(list, word) != 0;
  };
  if (words.size() < 2 || !is_among(words[0], {"let", "type", "module"}) || words[0].begin() != global.begin() ||
      words[1].begin() != words[0].end() + 1 ||
      is_among(words[1], {"_", "inline", "internal", "mutable", "private", "rec", "struct"}) ||
      std::ranges::any_of(words, [&](std::string_view word) {
        return is_among(word, {"pub", "export"});
      }))
    return {};
  for (std::size_t line = global.find('\n'); line < global.size() - 1; line = global.find('\n', line + 1)) {
    if (std::isspace(static_cast<unsigned char>(global[line + 1])) == 0 && global[line + 1] != '}') return {};
  }
  return words[1];
}

}  // namespace

bool is_fragment(std::string_view global) {
  constexpr std::string_view blanks = " \t\r\n";
  if (global.empty()) return true;
  const bool is_one_line = global.substr(0, global.find_last_not_of(blanks) + 1).find('\n') == std::string_view::npos;
  if (is_one_line && (global.front() == '}' || blanks.find(global.front()) != std::string_view::npos)) return true;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < global.size() && depth >= 0; ++at) {
    const char letter = global[at];
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      --depth;
    }
  }
  return depth != 0 || is_quoted;
}

bool drop_unused_globals(std::vector<std::string_view>& globals, std::string_view code) {
  std::vector<std::string_view> names(globals.size());
  tsl::robin_map<std::string_view, std::ptrdiff_t> mentions;
  // For each first letter, a bit for each length that a name has. So few of the code's words are looked up.
  std::array<std::uint64_t, 256> lengths{};
  const auto length_bit = [](std::string_view word) { return std::uint64_t{1} << word.size() % 64; };
  for (std::size_t index = 0; index < globals.size(); ++index) {
    const bool is_continued = index + 1 < globals.size() && is_fragment(globals[index + 1]);
    const std::string_view name = names[index] = is_continued ? "" : declared_name(globals[index]);
    if (name.empty()) continue;
    mentions[name] = 0;
    lengths[static_cast<unsigned char>(name[0])] |= length_bit(name);
  }
  if (mentions.empty()) return false;
  const auto count = [&](std::string_view text, std::ptrdiff_t change) {
    for_each_word(text, [&](std::string_view word) {
      if ((lengths[static_cast<unsigned char>(word[0])] & length_bit(word)) == 0) return;
      if (const auto name = mentions.find(word); name != mentions.end()) name.value() += change;
    });
  };
  count(code, 1);
  for (const std::string_view global : globals) count(global, 1);
  std::vector<std::string_view> kept;
  // A global can only use those before it.
  for (std::size_t index = globals.size(); index-- > 0;) {
    if (!names[index].empty()) {
      count(globals[index], -1);
      if (mentions[names[index]] == 0) continue;
      count(globals[index], 1);
    }
    kept.push_back(globals[index]);
  }
  const bool has_dropped = kept.size() != globals.size();
  globals.assign(kept.rbegin(), kept.rend());
  return has_dropped;
}

}  // namespace hopacsota::core::residual

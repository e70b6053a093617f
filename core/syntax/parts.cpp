// Cuts a file into parts that parse apart. A line that starts with a keyword such as `inl` starts a statement, unless a
// token from a line above spans it. So only the few lines that could start such a token are read.

#include <algorithm>
#include <array>

#include "core/syntax/parse.h"
#include "core/syntax/tokenizer.h"

namespace hopacsota::core::syntax {
namespace {

class Cutter {
 public:
  Cutter(std::string_view text, const Dialect& dialect, sched::Interner& names, sched::Stack& stack)
      : text_(text), tokenizer_(FileId::none, text, dialect, names, stack) {
    if (dialect.has_multiline_tokens) marks_ = {{{"* ", 0}, {"*\n", 0}, {R"(""")", 0}, {"\\\n", 0}}};
    for (Mark& mark : marks_) seek(mark, 0);
  }

  /// The first start of a statement after an offset, or the end of the text. Offsets must not decrease.
  std::size_t cut_after(std::size_t offset) {
    for (;;) {
      const std::size_t line = std::min(text_.find('\n', offset), text_.size() - 1) + 1;
      if (line == text_.size()) return line;
      offset = line;
      if (!tokenizer_.starts_statement(line)) continue;
      read_marked_lines_before(line);
      if (read_to_ <= line) return line;
      offset = read_to_ - 1;
    }
  }

 private:
  /// Text that the first line of a token of several lines has, and where it next occurs.
  struct Mark {
    std::string_view text;
    std::size_t next = std::string_view::npos;
  };

  void seek(Mark& mark, std::size_t from) const {
    if (mark.text.empty()) return;
    mark.next = text_.find(mark.text, from);
    // A comment opens with `(*`, and brackets are too common to search for.
    while (mark.text.front() == '*' && mark.next != std::string_view::npos &&
           (mark.next == 0 || text_[mark.next - 1] != '('))
      mark.next = text_.find(mark.text, mark.next + 1);
  }

  void read_marked_lines_before(std::size_t end) {
    for (;;) {
      const std::size_t next = std::ranges::min(marks_, {}, &Mark::next).next;
      if (next >= end) return;
      read_to_ = tokenizer_.line_after(text_.rfind('\n', next) + 1);
      for (Mark& mark : marks_) {
        if (mark.next < read_to_) seek(mark, read_to_);
      }
    }
  }

  std::string_view text_;
  Tokenizer tokenizer_;
  std::array<Mark, 4> marks_ = {};
  std::size_t read_to_ = 0;
};

}  // namespace

std::vector<Range> parts_of(std::string_view text, std::size_t bytes, const Dialect& dialect, sched::Interner& names,
                            sched::Stack& stack) {
  const auto size = static_cast<std::uint32_t>(text.size());
  const auto has_room = [&](std::uint32_t begin) { return size - begin > bytes + bytes / 2; };
  std::vector<Range> parts = {{0, size}};
  if (!has_room(0) || encoding_error(FileId::none, text)) return parts;
  Cutter cutter(text, dialect, names, stack);
  while (has_room(parts.back().begin)) {
    const auto cut = static_cast<std::uint32_t>(cutter.cut_after(parts.back().begin + bytes));
    if (cut == size) break;
    parts.back().end = cut;
    parts.push_back({cut, size});
  }
  return parts;
}

}  // namespace hopacsota::core::syntax

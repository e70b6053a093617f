#pragma once

// Functions, types and temporaries are numbered as one walk from `main` meets them, and opening a type can fail. So a
// function is first *drafted*: written with a hole for all that the walk decides, errors included. Drafts need nothing
// of each other, and are made in parallel. The walk then visits only the holes.

#include <algorithm>
#include <span>
#include <vector>

#include "core/codegen/buffer.h"
#include "core/residual/residual.h"

namespace hopacsota::core::codegen {

struct Hole {
  /// In its sheet's text, and among its sheet's holes in the order of that text.
  std::size_t offset;
  std::uint32_t position;
  /// Each backend has its own kinds, which say what the content is.
  std::uint8_t kind;
  sched::Word content;
  /// Null in a function's head, whose errors point at the call.
  const residual::Statement* statement;
};

/// One function's part of a sheet.
struct Draft {
  /// The whole sheet's.
  const char* text;
  std::size_t begin;
  std::size_t end;
  /// In the order that they are to be filled.
  std::span<const Hole> holes;
  std::size_t first_position;
};

/// The drafts of some functions, one after another.
class Sheet : public Buffer {
 public:
  template <class Kind>
  void hole(Kind kind, sched::Word content = 0) {
    holes_.push_back(
        {size(), static_cast<std::uint32_t>(holes_.size()), static_cast<std::uint8_t>(kind), content, statement});
  }

  /// Writes two things one after the other, and has the holes of the second filled first.
  template <class First, class Second>
  void second_first(First&& first, Second&& second) {
    const std::size_t begin = holes_.size();
    first();
    const std::size_t middle = holes_.size();
    second();
    if (begin != middle && middle != holes_.size()) [[unlikely]]
      rotate(begin, middle);
  }

  /// Writes each of a range's elements, with a separator between them.
  template <class Range, class Separator, class Write>
  void each(const Range& range, const Separator& separator, Write&& write) {
    for (const auto& element : range) {
      if (&element != range.data()) add(separator);
      write(element);
    }
  }

  /// Writes a pattern, with the text for its position in place of each `{}`.
  template <class WriteAt>
  void pattern(std::string_view text, WriteAt&& write_at) {
    for (std::size_t at = 0, index = 0; at < text.size(); ++at) {
      if (text[at] != '{') {
        add(text[at]);
      } else {
        write_at(index++);
        ++at;
      }
    }
  }

  void expect(std::size_t statements) {
    constexpr std::size_t usual_line = 48;
    make_room(statements * usual_line);
    holes_.reserve(statements);
  }

  void end_draft() {
    ends_.push_back({size(), holes_.size()});
    statement = nullptr;
  }

  Draft draft(std::size_t index) const {
    const End before = index == 0 ? End{} : ends_[index - 1];
    return {text().data(), before.text, ends_[index].text,
            std::span(holes_).subspan(before.holes, ends_[index].holes - before.holes), before.holes};
  }

  /// What the holes that follow belong to.
  const residual::Statement* statement = nullptr;

 private:
  struct End {
    std::size_t text = 0;
    std::size_t holes = 0;
  };

  [[gnu::noinline]] void rotate(std::size_t begin, std::size_t middle) {
    std::rotate(holes_.data() + begin, holes_.data() + middle, holes_.data() + holes_.size());
  }

  std::vector<Hole> holes_;
  std::vector<End> ends_;
};

}  // namespace hopacsota::core::codegen

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/probe.h"
#include "core/codegen/sheet.h"

namespace hopacsota::core::codegen {

/// A generated file, still in pieces, so that its text is copied only once. They last as long as the engine.
class Output {
 public:
  /// Text, and the fillings that go into it.
  struct Part {
    std::string_view text;
    std::size_t first_filling = 0;
    std::size_t fillings = 0;
  };

  /// Makes room for the fillings of a draft's holes.
  Part open(const Draft& draft) {
    const std::size_t first = fillings_.size();
    fillings_.resize(first + draft.holes.size());
    return {{draft.text + draft.begin, draft.end - draft.begin}, first, draft.holes.size()};
  }
  void fill(const Part& part, const Draft& draft, const Hole& hole, std::string_view text) {
    fillings_[part.first_filling + hole.position - draft.first_position] = {draft.text + hole.offset, text};
    filled_bytes_ += text.size();
  }

  void append_to(std::string& text, const Part& part) const;
  /// Adds all the parts.
  void append_to(std::string& text) const;

  std::vector<Part> parts;
  /// Those that no cell of the engine holds.
  std::vector<std::shared_ptr<const Sheet>> sheets;
  Probe::Generation effort;

 private:
  struct Filling {
    const char* at;
    std::string_view text;
  };

  std::vector<Filling> fillings_;
  std::size_t filled_bytes_ = 0;
};

}  // namespace hopacsota::core::codegen

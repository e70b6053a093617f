#pragma once

#include <tsl/robin_map.h>

#include <string>
#include <vector>

#include "core/base/word_hash.h"
#include "core/codegen/generate.h"
#include "core/codegen/text.h"
#include "sched/cells/numberer.h"

namespace hopacsota::core::codegen {

using residual::Argument;
using residual::Arm;
using residual::Atom;
using residual::Atoms;
using residual::Block;
using residual::Operation;
using residual::Sort;
using residual::Specialization;
using residual::Statement;
using residual::Type;
using residual::Word;

/// Numbers things in the order that they are first mentioned, so that no id or address reaches the output.
class Numbering {
 public:
  /// The first time, calls `define` with the new number. That may mention this key and others again.
  template <class Define>
  std::size_t of(Word key, Define&& define) {
    const auto [entry, is_new] = numbers_.try_emplace(key, numbers_.size());
    const std::size_t number = entry->second;
    if (is_new) define(number);
    return number;
  }

 private:
  tsl::robin_map<Word, std::size_t, WordHash> numbers_;
};

/// A macro's text, from that of each piece. `operators` is as for `splice_negative`.
template <class TextOf>
std::string spliced(std::span<const Argument> pieces, std::string_view operators, TextOf&& text_of) {
  std::string text;
  for (const Argument& piece : pieces) {
    const std::string value = text_of(piece);
    if (value.starts_with('-') && piece.kind != lowered::PieceKind::text) {
      splice_negative(text, value, operators);
    } else {
      text += value;
    }
  }
  return text;
}

/// What every backend needs, and where it is in the residual.
class Context {
 public:
  explicit Context(const Input& input) : input_(input), stack_(input.body.stack()), place_(&input.main_place) {}

  const Input& input() const { return input_; }
  Name name(std::string_view text) const { return {input_.names, text}; }
  const Specialization& callee(const Statement& statement) const { return input_.body.result(statement.callee()); }

  /// The number of the function that a statement calls, which is the next of those that the counter counts.
  std::size_t next_number(std::size_t& counter, const Statement& call) {
    return numberer_ != nullptr ? numberer_->number(*call.callee().binding, counter++) : counter++;
  }

  /// A copy that lasts as long as the engine.
  std::string_view keep(std::string_view text) {
    effort().bytes += text.size();
    return input_.body.lasting().copy_text(text);
  }
  std::string_view keep(std::size_t number);
  Probe::Generation& effort() { return output_.effort; }

  /// Fills a function's holes in their order, with text that lasts. A callee has its caller in the trace of any error.
  template <class TextOf>
  Output::Part filled(const Draft& draft, bool is_callee, TextOf&& text_of) {
    const Output::Part part = output_.open(draft);
    const residual::Place* const call = place_;
    const std::size_t depth = callers_.size();
    deeper([&] {
      for (const Hole& hole : draft.holes) {
        if (hole.statement != nullptr) {
          if (std::exchange(is_callee, false)) callers_.push_back(call);
          place_ = &hole.statement->place;
        }
        output_.fill(part, draft, hole, text_of(hole));
      }
    });
    callers_.resize(depth);
    place_ = call;
    effort().holes += draft.holes.size();
    return part;
  }

  /// Drafts something on the spot, since only now is enough known.
  template <class Write>
  Draft draft_now(Write&& write) {
    const auto sheet = std::make_shared<Sheet>();
    write(Desk{input_.dialect, input_.types, stack_, input_.body.lasting(), *sheet});
    sheet->end_draft();
    effort().bytes += sheet->size();
    output_.sheets.push_back(sheet);
    return sheet->draft(0);
  }
  std::string text_of(const Output::Part& part) const;

  Output finish(std::vector<Output::Part> parts);

  /// As `Host::open`.
  Atoms variables_of(Type type);
  /// Those of a layout's variables that a `read_field`, a `write_field` or a `LayoutIndex` touches.
  Atoms fields_of(const Statement& statement);

  /// Calls `write` on each statement, so that errors point at it.
  template <class Write>
  void for_each_statement(Block block, Write&& write) {
    const residual::Place* outer = place_;
    deeper([&] {
      for (const Statement& statement : block) {
        place_ = &statement.place;
        write(statement);
      }
    });
    place_ = outer;
  }

  template <class Function>
  auto deeper(Function&& function) {
    return stack_.deeper(function);
  }

  /// The same as `name_of` gave for this type before, if it was asked.
  template <class NameOf>
  std::string_view remembered(Type type, NameOf&& name_of) {
    if (const auto known = names_.find(type); known != names_.end()) return known->second;
    const std::string name = deeper(name_of);
    // Sharing can make the name of a small type endless.
    input_.host.charge(name.size() / 4);
    return names_[type] = keep(name);
  }

  [[noreturn]] void fail(ErrorCode code, std::string message, Type observed = {});
  [[noreturn]] void refuse(Type type);
  [[noreturn]] void refuse(const Statement& statement);

 private:
  const Input& input_;
  sched::Stack& stack_;
  /// Null, unless a fault is injected.
  sched::Numberer* numberer_ = dynamic_cast<sched::Numberer*>(&input_.body);
  Output output_;
  tsl::robin_map<Type, Atoms> variables_;
  tsl::robin_map<Type, std::string_view> names_;
  /// A statement asks once for each of its fields.
  std::pair<const Statement*, Atoms> last_fields_;
  const residual::Place* place_;
  std::vector<const residual::Place*> callers_;
};

}  // namespace hopacsota::core::codegen

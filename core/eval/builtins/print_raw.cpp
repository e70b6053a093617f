// `PrintRaw` shows a term without evaluating it. Data is written in the references' notation for their syntax trees.
// Any other term is its source text, since their notation for it holds numbers that are internal to them.
#include <fmt/format.h>

#include "core/eval/builtins/builtins.h"

namespace hopacsota::core::eval {
namespace {

std::string raw_literal(Literal literal) {
  constexpr std::array<std::string_view, primitive_count> formats = {
      "Int8 {}y",    "Int16 {}s",   "Int32 {}",   "Int64 {}L", "UInt8 {}uy",    "UInt16 {}us", "UInt32 {}u",
      "UInt64 {}UL", "Float32 {}f", "Float64 {}", "Bool {}",   "String \"{}\"", "Char '{}'"};
  std::string text = bare_text(literal);
  if (is_float(literal.type) && text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return fmt::format(fmt::runtime(formats[static_cast<std::size_t>(literal.type)]), text);
}

std::string raw_text(Evaluator& evaluator, lowered::TermId id) {
  const lowered::Code& code = evaluator.code();
  const auto part = [&](lowered::TermId term) { return evaluator.deeper([&] { return raw_text(evaluator, term); }); };
  switch (code.get(id).kind) {
    case lowered::TermKind::unit: return "EB";
    case lowered::TermKind::literal:
      return fmt::format("ELit (Lit{})", raw_literal(code.get<lowered::Constant>(id).value));
    case lowered::TermKind::symbol: return fmt::format("ESymbol \"{}\"", code.get<lowered::Symbol>(id).name.text());
    case lowered::TermKind::pair: {
      const auto& pair = code.get<lowered::Pair>(id);
      std::string text = fmt::format("EPair ({}, {})", part(pair.first), part(pair.second));
      evaluator.charge(text.size() / 16);
      return text;
    }
    default: {
      const Span span = code[code.get(id).at];
      if (span.file == FileId::none) return "";
      return evaluator.program().sources[span.file].text.substr(span.begin, span.end - span.begin);
    }
  }
}

}  // namespace

Value* builtin::print_raw(const Call& call) {
  if (call.arguments.size() != 1) call.fail_malformed("one term or one type");
  call.evaluator.print(raw_text(call.evaluator, call.arguments[0]));
  return call.heap.unit();
}

}  // namespace hopacsota::core::eval

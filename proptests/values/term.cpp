#include "proptests/values/term.h"

#include <fmt/core.h>

namespace hopacsota::proptests::values {
namespace {

std::string spelling(const Term& term, std::string_view keyword) {
  if (term.parts.empty()) return term.text;
  std::string text = "(";
  for (std::size_t at = 0; at < term.text.size(); ++at) {
    if (term.text[at] != '$') {
      text += term.text[at];
    } else if (term.text.compare(at, 4, "$let") == 0) {
      text += keyword;
      at += 3;
    } else {
      text += spelling(term.parts.at(term.text[++at] - '0'), keyword);
    }
  }
  return text + ")";
}

}  // namespace

std::string spelling(const Type& type) {
  if (type.parts.empty()) return std::string(type.name);
  if (type.name == "*" || type.name == "->")
    return fmt::format("({} {} {})", spelling(type.parts[0]), type.name, spelling(type.parts[1]));
  if (type.name == "{}") return fmt::format("{{z : {}; b : {}}}", spelling(type.parts[0]), spelling(type.parts[1]));
  std::string text = fmt::format("({}", type.name);
  for (const Type& part : type.parts) text += " " + spelling(part);
  return text + ")";
}

std::string source_of(const Batch& batch) {
  std::string definitions;
  std::string calls;
  for (std::size_t number = 0; number < batch.terms.size(); ++number) {
    const Term& term = batch.terms[number];
    definitions += fmt::format("inl folded{} () =\n    open folded\n    {}\n", number, spelling(term, "inl"));
    // Terms that are inlined share their subexpressions, and the others get a method each.
    definitions += fmt::format("{} running{} () =\n    open running\n    {}\n\n", number % 4 == 0 ? "inl" : "let",
                               number, spelling(term, "let"));
    calls += fmt::format("    check folded{0} running{0}\n", number);
  }
  return definitions +
         "inl check forall t. (x : () -> t) (y : () -> t) : () = real report.both (x ()) (y ())\n"
         "inl main () : i32 =\n" +
         calls + "    0\n";
}

}  // namespace hopacsota::proptests::values
